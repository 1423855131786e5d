//===- Build.cpp - llvm-pgo build -----------------------------------------===//

#include "Builders/Nested/Injection.h"
#include "Commands/Command.h"
#include "Commands/InPlaceLoop.h"
#include "Commands/SpelledValues.h"
#include "Driver/BuildCommand.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runBuild();
static Command Build("build", "Optimize a project without editing it", runBuild,
                     Command::TakesCommand);

static cl::opt<std::string>
    SourceDir(cl::Positional, cl::Required,
              cl::desc("<source-dir> -- <training command>"), cl::sub(Build));
static cl::list<std::string>
    Targets("target", cl::value_desc("name"),
            cl::desc("A target to optimize; may be repeated"), cl::sub(Build),
            cl::cat(toolOptions()));
static cl::list<std::string>
    Excluded("exclude", cl::value_desc("name"),
             cl::desc("A CMake target, or else a source file or directory, to "
                      "leave as it is; may be repeated"),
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
    BinaryDir("B", cl::Prefix, cl::value_desc("dir"),
              cl::desc("The build directory (default build-pgo for CMake and "
                       "Meson, and else the source directory)"),
              cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<std::string>
    Generator("G", cl::Prefix, cl::value_desc("name"),
              cl::desc("CMake's generator (default Ninja, if installed)"),
              cl::sub(Build), cl::cat(toolOptions()));
static cl::list<std::string>
    Definitions("D", cl::Prefix, cl::value_desc("name=value"),
                cl::desc("Set an option of CMake or Meson"), cl::sub(Build),
                cl::cat(toolOptions()));
static cl::opt<bool> Tests(
    "tests",
    cl::desc(
        "Train on the project's tests; the words after -- go to their runner"),
    cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<std::string>
    ProfileFile("profile", cl::value_desc("file"),
                cl::desc("Use this profile instead of training"),
                cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<double>
    Timeout("timeout", cl::init(3600), cl::value_desc("seconds"),
            cl::desc("Fail if a training run takes longer (default 3600)"),
            cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<double>
    StopAfter("stop-after", cl::value_desc("seconds"),
              cl::desc("End a server with SIGTERM after this long"),
              cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<std::string> Benchmark(
    "benchmark", cl::value_desc("command"),
    cl::desc("What --compare and mode tune time: one argument, whose words are "
             "split as by a shell"),
    cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<double>
    Budget("budget", cl::init(600), cl::value_desc("seconds"),
           cl::desc("How long mode tune may search (default 600)"),
           cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<bool>
    UseBolt("bolt", cl::desc("Optimize the linked files with BOLT as well"),
            cl::sub(Build), cl::cat(toolOptions()));

static cl::opt<std::string> Preset("preset", cl::value_desc("name"),
                                   cl::desc("CMake's configure preset"),
                                   cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<std::string>
    Configure("configure", cl::value_desc("command"),
              cl::desc("The shell command that configures the project"),
              cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<std::string>
    Make("make", cl::value_desc("command"),
         cl::desc("The shell command that builds the project"), cl::sub(Build),
         cl::cat(toolOptions()));
static cl::opt<unsigned>
    Jobs("j", cl::Prefix, cl::value_desc("count"),
         cl::desc("How many commands run at once (default: one a processor)"),
         cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<Retraining>
    Retrain("retrain", cl::desc("When a change trains again (default auto)"),
            cl::values(clEnumValN(Retraining::Auto, "auto",
                                  "once the profile is stale"),
                       clEnumValN(Retraining::On, "on", "always"),
                       clEnumValN(Retraining::Off, "off", "never")),
            cl::init(Retraining::Auto), cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<bool>
    Train("train", cl::desc("Train now; with --profile, write that file"),
          cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<double>
    MaxStale("max-stale", cl::value_desc("percent"),
             cl::init(Policy().MaxStale),
             cl::desc("Fail if more of the --profile is stale"), cl::sub(Build),
             cl::cat(toolOptions()));
static cl::opt<bool>
    NoVerify("no-verify",
             cl::desc("Do not run training on the finished program"),
             cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<bool>
    Compare("compare", cl::desc("Time the result against the plain build"),
            cl::sub(Build), cl::cat(toolOptions()));
static cl::opt<bool> Report("report", cl::desc("Write the HTML report"),
                            cl::sub(Build), cl::cat(toolOptions()));

static Error buildWithCMake() {
  if (Targets.empty())
    return makeError("a CMake project needs --target",
                     "name the program or the library to optimize");
  InjectionOptions Opts;
  Opts.SourceDir = absolutePath(SourceDir);
  Opts.BinaryDir = BinaryDir.empty() ? "" : absolutePath(BinaryDir);
  Opts.Preset = Preset;
  Opts.Generator = Generator;
  Opts.Jobs = Jobs;
  Opts.Definitions = Definitions;
  Opts.Targets = Targets;
  Opts.Command = commandWords();
  Opts.TrainOnTests = Tests;
  Opts.Benchmark = splitResponseFile(Benchmark);
  auto Define = [&](const cl::Option &Option, const Twine &Definition) {
    if (Option.getNumOccurrences())
      Opts.Definitions.push_back(("LLVM_PGO_" + Definition).str());
  };
  Define(Budget, "TUNE_BUDGET=" + std::to_string(Budget));
  Define(MaxStale, "MAX_STALE=" + std::to_string(MaxStale));
  Define(NoVerify, "VERIFY=OFF");
  Define(Retrain, Retrain == Retraining::Auto ? "RETRAIN=AUTO"
                  : Retrain == Retraining::On ? "RETRAIN=ON"
                                              : "RETRAIN=OFF");
  auto Pass = [&](const cl::Option &Option, StringRef Keyword,
                  StringRef Value) {
    if (Option.getNumOccurrences())
      Opts.Arguments.insert(Opts.Arguments.end(), {Keyword.str(), Value.str()});
  };
  Pass(Method, "MODE", nameOf<Mode>(Method));
  Pass(LTO, "LTO", nameOf<LTOKind>(LTO));
  Pass(Passes, "PASSES", nameOf<PassChoice>(Passes));
  Pass(ProfileFile, "PROFILE", absolutePath(ProfileFile));
  Pass(Timeout, "TIMEOUT", std::to_string(Timeout));
  Pass(StopAfter, "STOP_AFTER", std::to_string(StopAfter));
  for (const std::string &Target : Excluded)
    Pass(Excluded, "EXCLUDE", Target);
  if (UseBolt)
    Opts.Arguments.emplace_back("BOLT");
  for (const cl::opt<bool> *Step : {&Train, &Compare, &Report})
    if (*Step)
      Opts.MoreTargets.push_back(Step->ArgStr.str());
  return buildWithInjection(Opts);
}

static Expected<Policy> makePolicy() {
  Policy Wanted;
  Wanted.Method = Method;
  Wanted.Budget = Budget;
  Wanted.LTO = LTO;
  Wanted.LTOIsChosen = LTO.getNumOccurrences();
  Wanted.Passes = Passes;
  if (!ProfileFile.empty())
    Wanted.CheckedInProfile = absolutePath(ProfileFile);
  Wanted.Verify = !NoVerify;
  Wanted.Retrain = Retrain;
  Wanted.MaxStale = MaxStale;
  if (!UseBolt)
    return Wanted;
  for (StringRef Name : {"llvm-bolt", "llvm-bolt-22"})
    if (ErrorOr<std::string> Path = sys::findProgramByName(Name))
      Wanted.BoltProgram = *Path;
  if (Wanted.BoltProgram.empty())
    return makeError("no llvm-bolt in PATH",
                     "install BOLT 22 (Debian: bolt-22 libbolt-22-dev)");
  return Wanted;
}

static Workloads makeWorkloads(const Project &Commands) {
  Workloads Runs;
  Workload W;
  W.Command.Directory = realPath(".");
  W.Command.TimeLimit = Timeout;
  if (W.Command.Args = splitResponseFile(Benchmark); !W.Command.Args.empty())
    Runs.Benchmark = W;
  W.Command.Args = Tests ? Commands.testCommand() : std::vector<std::string>();
  append_range(W.Command.Args, commandWords());
  W.StopAfter = StopAfter;
  if (!W.Command.Args.empty())
    Runs.Training = {W};
  return Runs;
}

static Error buildOtherProject() {
  for (const cl::Option *Option : {&Preset, &Generator})
    if (Option->getNumOccurrences())
      return makeError(
          Twine("only a CMake project takes ") +
              (Option == &Preset ? "--" : "-") + Option->ArgStr,
          "give the project's own options in --configure or --make");
  ProjectOptions Opts;
  Opts.SourceDir = absolutePath(SourceDir);
  Opts.BinaryDir = BinaryDir.empty() ? "" : realPath(BinaryDir);
  Opts.Configure = Configure;
  Opts.Make = Make;
  Opts.Definitions = Definitions;
  Opts.Jobs = Jobs;
  InPlaceRequest Request;
  if (Error E = Compilers::choose({&Opts.Make, &Opts.Configure})
                    .moveInto(Request.Clang))
    return E;
  if (Error E = Project::open(Opts).moveInto(Request.Commands))
    return E;
  if (Error E = makePolicy().moveInto(Request.Wanted))
    return E;
  Request.Runs = makeWorkloads(Request.Commands);
  Request.Given.Targets = Targets;
  Request.Given.ChoosesAllLinks = Targets.empty();
  for (const std::string &Name : Excluded) {
    SmallString<128> Path(Name);
    sys::path::make_absolute(Opts.SourceDir, Path);
    if (!sys::fs::exists(Path))
      return makeFileError(Path, "does not exist",
                           "give --exclude a source file or a directory");
    Request.Given.Excluded.push_back(realPath(Path));
  }
  Request.Retraining = "this command with --train and a training command";
  Request.Force = Train ? Forced::Training : Forced::Nothing;
  Request.Compares = Compare;
  Request.Reports = Report;
  return buildInPlace(Request);
}

static Error runBuild() {
  std::string Example = Targets.empty() ? "./app" : Targets.front();
  if (commandWords().empty() && !Tests &&
      (ProfileFile.empty() || Train || UseBolt))
    return makeError("no training command", "give one after --, as in: -- " +
                                                Example + " typical-input");
  if (Method == Mode::Tune && Benchmark.empty() && ProfileFile.empty())
    return makeError("mode tune has nothing to time",
                     "give a command, as in: --benchmark='" + Example +
                         " other-input'");
  if (Method != Mode::Tune && Budget.getNumOccurrences())
    return makeError("only mode tune takes --budget", "add --mode=tune");
  // Of several build systems, CMake is the one that needs a target.
  bool UsesCMake = sys::fs::exists(pathIn(SourceDir, "CMakeLists.txt")) &&
                   Configure.empty() && Make.empty() &&
                   (!Targets.empty() || !Project::isKnown(SourceDir));
  return UsesCMake ? buildWithCMake() : buildOtherProject();
}
