//===- Build.cpp - llvm-pgo build -----------------------------------------===//

#include "Builders/Nested/Injection.h"
#include "Commands/Command.h"
#include "Commands/SpelledValues.h"
#include "Driver/BuildCommand.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runBuild();
static Command Build("build", "Optimize a CMake project without editing it",
                     runBuild, Command::TakesCommand);

static cl::opt<std::string>
    SourceDir(cl::Positional, cl::Required,
              cl::desc("<source-dir> -- <training command>"), cl::sub(Build));
static cl::list<std::string>
    Targets("target", cl::OneOrMore, cl::value_desc("name"),
            cl::desc("A target to optimize; may be repeated"), cl::sub(Build),
            cl::cat(toolOptions()));
static cl::list<std::string>
    Excluded("exclude", cl::value_desc("name"),
             cl::desc("A target to leave as it is; may be repeated"),
             cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<Mode> Method("mode", cl::desc("How to profile (default cs)"),
                            SpelledValues<Mode>(), cl::init(Mode::CS),
                            cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<LTOKind>
    LTO("lto",
        cl::desc("Link-time optimization (default: the project's, or thin)"),
        SpelledValues<LTOKind>(), cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<PassChoice>
    Passes("passes", cl::desc("Our own compiler passes (default on)"),
           SpelledValues<PassChoice>(), cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<std::string>
    BinaryDir("B", cl::Prefix, cl::init("build-pgo"), cl::value_desc("dir"),
              cl::desc("The build directory (default build-pgo)"),
              cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<std::string>
    Generator("G", cl::Prefix, cl::value_desc("name"),
              cl::desc("CMake's generator (default Ninja, if installed)"),
              cl::sub(Build), cl::cat(toolOptions()));
static cl::list<std::string> Definitions("D", cl::Prefix,
                                         cl::value_desc("name=value"),
                                         cl::desc("Set a CMake cache entry"),
                                         cl::sub(Build),
                                         cl::cat(toolOptions()));
static cl::opt<bool> Tests(
    "tests",
    cl::desc("Train on the project's tests; the words after -- go to ctest"),
    cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<std::string>
    ProfileFile("profile", cl::value_desc("file"),
                cl::desc("Use this profile instead of training"),
                cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<std::string>
    Timeout("timeout", cl::value_desc("seconds"),
            cl::desc("Fail if a training run takes longer"), cl::sub(Build),
            cl::cat(toolOptions()));
static cl::opt<std::string>
    StopAfter("stop-after", cl::value_desc("seconds"),
              cl::desc("End a server with SIGTERM after this long"),
              cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<std::string>
    Benchmark("benchmark", cl::value_desc("command"),
              cl::desc("What mode tune times: one argument, whose words are "
                       "split as by a shell"),
              cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<std::string>
    Budget("budget", cl::value_desc("seconds"),
           cl::desc("How long mode tune may search (default 600)"),
           cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<bool>
    UseBolt("bolt", cl::desc("Optimize the linked files with BOLT as well"),
            cl::sub(Build), cl::cat(toolOptions()));

static Error runBuild() {
  if (commandWords().empty() && !Tests && ProfileFile.empty())
    return makeError("no training command", "give one after --, as in: -- " +
                                                Targets.front() +
                                                " typical-input");
  if (Method == Mode::Tune && Benchmark.empty() && ProfileFile.empty())
    return makeError("mode tune has nothing to time",
                     "give a command, as in: --benchmark='" + Targets.front() +
                         " other-input'");
  if (Method != Mode::Tune && Budget.getNumOccurrences())
    return makeError("only mode tune takes --budget", "add --mode=tune");
  InjectionOptions Opts;
  Opts.SourceDir = absolutePath(SourceDir);
  Opts.BinaryDir = absolutePath(BinaryDir);
  Opts.Generator = Generator;
  Opts.Definitions = Definitions;
  Opts.Targets = Targets;
  Opts.Command = commandWords();
  Opts.TrainOnTests = Tests;
  Opts.Benchmark = splitResponseFile(Benchmark);
  if (Budget.getNumOccurrences())
    Opts.Definitions.push_back("LLVM_PGO_TUNE_BUDGET=" + Budget);
  auto Pass = [&](const cl::Option &Option, StringRef Keyword,
                  StringRef Value) {
    if (Option.getNumOccurrences())
      Opts.Arguments.insert(Opts.Arguments.end(), {Keyword.str(), Value.str()});
  };
  Pass(Method, "MODE", nameOf<Mode>(Method));
  Pass(LTO, "LTO", nameOf<LTOKind>(LTO));
  Pass(Passes, "PASSES", nameOf<PassChoice>(Passes));
  Pass(ProfileFile, "PROFILE", absolutePath(ProfileFile));
  Pass(Timeout, "TIMEOUT", Timeout);
  Pass(StopAfter, "STOP_AFTER", StopAfter);
  for (const std::string &Target : Excluded)
    Pass(Excluded, "EXCLUDE", Target);
  if (UseBolt)
    Opts.Arguments.emplace_back("BOLT");
  return buildWithInjection(Opts);
}
