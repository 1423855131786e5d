//===- Intercept.cpp - What a shim does with a command --------------------===//
//
// Where a project names another compiler, clang takes over only what makes the
// program. Questions still go to the project's own, so that the build decides
// as a later one without us will, and then finds nothing to do again.
//
//===----------------------------------------------------------------------===//

#include "Builders/InPlace/Intercept.h"
#include "Builders/InPlace/Invocation.h"
#include "Builders/InPlace/Replay.h"
#include "Builders/InPlace/Shims.h"
#include "Driver/Compile.h"
#include "Driver/Notes.h"
#include "Driver/ObjectStore.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
class Interceptor {
public:
  Interceptor(Treatments &T, ArrayRef<std::string> Words)
      : T(T), Words(Words) {}

  Expected<bool> run();

private:
  Expected<bool> runCompiler(BuildCommand Command);
  Expected<bool> runObjCopy(BuildCommand Command);
  Expected<bool> compileAndRecord(const BuildCommand &Command);
  Expected<bool> linkAndRecord(BuildStep::KindType Kind,
                               const BuildCommand &Command);
  Expected<bool> runSteps(const Invocation &Call);

  Treatments &T;
  ArrayRef<std::string> Words;
};
} // namespace

/// \p Words, with the project's launchers and its tool as the programs.
static BuildCommand parseCommand(ArrayRef<std::string> Words) {
  size_t Launchers = countLaunchers(Words);
  BuildCommand Command = BuildCommand::parse(Words.drop_front(Launchers));
  Command.Programs = Words.take_front(Launchers + 1);
  return Command;
}

std::string pgo::linkedBy(ArrayRef<std::string> Words) {
  Invocation Call(parseCommand(Words), /*Scratch=*/"");
  return Call.Kind == Invocation::Link ? absolutePath(Call.Last.output()) : "";
}

Expected<bool> Interceptor::compileAndRecord(const BuildCommand &Command) {
  BuildStep Step = BuildStep::starting(BuildStep::Compile, Command);
  Step.Treatment = T.of(Step);
  Plan P = T.P;
  if (T.isExcluded(Step))
    P.Step = Stage::Plain;
  Expected<bool> Compiled = compile(P, Command);
  if (!Compiled || !*Compiled)
    return Compiled;
  std::string Key = keyOfOutput(Step.output());
  Step.IsPlain = !ObjectStore(P.Directory).find(Key);
  if (Error E = T.Steps.add(Step, Key))
    return E;
  // The notes must not stay in the user's tree.
  std::string Beside = Notes::pathFor(Step.output());
  Error E = copyProgram(Beside, Notes::pathFor(T.Steps.copyOfObject(Step)));
  std::ignore = sys::fs::remove(Beside);
  if (E)
    return E;
  return true;
}

Expected<bool> Interceptor::linkAndRecord(BuildStep::KindType Kind,
                                          const BuildCommand &Command) {
  BuildStep Step = BuildStep::starting(Kind, Command);
  Expected<bool> Linked = runWithVariants(T, Step, Command);
  if (Linked && *Linked && !Step.Parts.empty())
    if (Error E = T.Steps.add(Step))
      return E;
  return Linked;
}

Expected<bool> Interceptor::runSteps(const Invocation &Call) {
  for (const BuildCommand &Command : Call.Compiles)
    if (Expected<bool> Done = compileAndRecord(Command); !Done || !*Done)
      return Done;
  if (Call.Kind == Invocation::Compile)
    return true;
  return linkAndRecord(Call.Kind == Invocation::Link ? BuildStep::Link
                                                     : BuildStep::Combine,
                       Call.Last);
}

/// \p Command, which was written for another compiler, for \p Clang.
static BuildCommand adaptTo(StringRef Clang, BuildCommand Command) {
  // These steer GCC's own optimizer, and say nothing of what a program means.
  static const Regex OfGCC(
      "^-f(no-)?(tree-[a-z-]+|ipa-[a-z-]+|ira-.*|sched.*|graphite.*|loop-.*|"
      "gcse.*|var-tracking.*|reorder-.*|split-(loops|paths|wide-types)|"
      "conserve-stack|crossjumping|code-hoisting|partial-inlining|"
      "predictive-commoning|vect-cost-model.*|lto-partition=.*)$");
  erase_if(Command.Args, [](StringRef Arg) {
    return (OfGCC.match(Arg) && !Arg.ends_with("vectorize")) ||
           Arg == "-Werror" || Arg.starts_with("-Werror=");
  });
  Command.Programs.back() = Clang;
  Command.Args.insert(
      Command.Args.begin(),
      {"-Qunused-arguments", "-Wno-unknown-warning-option",
       "-Wno-ignored-optimization-argument",
       // Older code has these faults, which only clang takes for errors.
       "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
       "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types",
       "-Wno-error=c++11-narrowing", "-Wno-error=register"});
  return Command;
}

Expected<bool> Interceptor::runCompiler(BuildCommand Command) {
  std::string Name = Command.Programs.back();
  ErrorOr<std::string> Own = sys::findProgramByName(Name);
  bool IsClang = Own && any_of(T.Given.Compilers, [&](StringRef Clang) {
                   return sys::fs::equivalent(Clang, *Own);
                 });
  if (!IsClang && !T.Given.ReplacesOthers)
    return runInPlaceOfUs(Words);
  if (!IsClang)
    Command = adaptTo(
        T.Given.Compilers[sys::path::filename(Name).contains('+')], Command);
  std::string Scratch = pathIn(T.StateDirectory, "split");
  Invocation Call(Command, Scratch);
  if (Call.Kind == Invocation::Other) {
    if (Own)
      return runInPlaceOfUs(Words);
    append_range(Command.Programs, Command.Args);
    return runInPlaceOfUs(Command.Programs);
  }
  if (Error E = makeDirectory(Scratch))
    return E;
  if (!IsClang && !sys::fs::create_directory(
                      T.P.path("replaced-" + sys::path::filename(Name)),
                      /*IgnoreExisting=*/false))
    reportNote(sys::path::filename(Command.Programs.back()) +
               " takes the place of " + Name);
  Expected<bool> Done = runSteps(Call);
  if (!Done || *Done || IsClang || !Own)
    return Done;

  reportWarning("clang cannot do that, so it is left to " + Name +
                ", and is not optimized");
  // Clang could not link that compiler's own intermediate code.
  std::vector<std::string> Again = Words;
  Again.emplace_back("-fno-lto");
  return runInPlaceOfUs(Again);
}

Expected<bool> Interceptor::runObjCopy(BuildCommand Command) {
  auto IsOurs = [&](StringRef Path) {
    const BuildStep *Maker = T.Steps.makerOf(keyOfOutput(Path));
    return Maker && Maker->Kind != BuildStep::Link;
  };
  std::vector<std::string> &Args = Command.Args;
  if (Args.empty() || StringRef(Args.back()).starts_with("-"))
    return runInPlaceOfUs(Words);
  if (Args.size() > 1 && IsOurs(Args.end()[-2]))
    Args.insert(Args.end() - 1, "-o");
  else if (IsOurs(Args.back()))
    Args.insert(Args.end(), {"-o", std::string(Args.back())});
  else
    return runInPlaceOfUs(Words);
  return linkAndRecord(BuildStep::Combine, Command);
}

Expected<bool> Interceptor::run() {
  BuildCommand Command = parseCommand(Words);
  const std::string &Tool = Command.Programs.back();
  switch (is_contained(T.Given.Compilers, Tool) ? ToolKind::Compiler
                                                : kindOfTool(Tool)) {
  case ToolKind::Compiler:
    return runCompiler(Command);
  case ToolKind::Linker:
    if (!Command.output().empty() &&
        (is_contained(Command.Args, "-r") ||
         is_contained(Command.Args, "--relocatable")))
      return linkAndRecord(BuildStep::Combine, Command);
    return runInPlaceOfUs(Words);
  case ToolKind::ObjCopy:
    return runObjCopy(Command);
  case ToolKind::Launcher:
  case ToolKind::Unknown:
    return runInPlaceOfUs(Words);
  }
  llvm_unreachable("unknown kind of tool");
}

Expected<bool> pgo::intercept(StringRef StateDirectory,
                              ArrayRef<std::string> Words) {
  // A recipe leaves no plan where it builds without a profile.
  if (!sys::fs::exists(pathIn(StateDirectory, "settings")))
    return runInPlaceOfUs(Words);
  Expected<Treatments> T = Treatments::read(StateDirectory, StateDirectory);
  if (!T)
    return T.takeError();
  return Interceptor(*T, Words).run();
}
