//===- Doctor.cpp - llvm-pgo doctor ---------------------------------------===//

#include "Driver/Doctor.h"
#include "Commands/Command.h"
#include "Commands/SpelledValues.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runDoctor();
static Command
    Doctor("doctor", "Say what this machine, and the compiler after --, can do",
           runDoctor, Command::TakesCommand);

static cl::opt<bool> Features("features",
                              cl::desc("Print only the names of what works"),
                              cl::sub(Doctor), cl::cat(toolOptions()));
static cl::opt<bool>
    Check("check",
          cl::desc("Only fail, if the compiler cannot build with --lto"),
          cl::sub(Doctor), cl::cat(toolOptions()));
static cl::opt<LTOKind> LTO("lto",
                            cl::desc("What --check tries (default thin)"),
                            SpelledValues<LTOKind>(), cl::init(LTOKind::Thin),
                            cl::sub(Doctor), cl::cat(toolOptions()));

static Error runDoctor() {
  if (Check)
    return checkToolchain(commandWords(), LTO);
  std::vector<Capability> Capabilities = examine(commandWords());
  for (const Capability &C : Capabilities) {
    if (Features) {
      if (C.Problem.empty())
        outs() << C.Name << '\n';
      continue;
    }
    outs() << formatv("{0,-4} {1,-9} {2}\n", C.Problem.empty() ? "yes" : "no",
                      C.Name, C.Description);
    for (StringRef Line : split(C.Problem, '\n'))
      if (!Line.empty())
        outs().indent(15) << Line << '\n';
  }
  if (!Features && !Capabilities.front().Problem.empty())
    return makeError("nothing can be optimized with this compiler");
  return Error::success();
}
