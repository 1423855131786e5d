//===- Compare.cpp - llvm-pgo compare -------------------------------------===//

#include "Commands/Command.h"
#include "Loop/Timing.h"
#include "Report/Comparison.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;
using namespace llvm::pgo;

static Error runCompare();
static Command Compare("compare", "Time two builds of a program", runCompare,
                       Command::TakesCommand);

static cl::opt<std::string> BaselineFile(cl::Positional, cl::Required,
                                         cl::desc("<baseline>"),
                                         cl::sub(Compare));
static cl::opt<std::string>
    OptimizedFile(cl::Positional, cl::Required,
                  cl::desc("<optimized> [-- <args>...]"), cl::sub(Compare));
static cl::opt<bool> IsCommand(
    "command",
    cl::desc("The words after -- are a whole command, with {} for the file"),
    cl::sub(Compare), cl::cat(toolOptions()));
static cl::opt<bool>
    Paired("paired",
           cl::desc("Run both at once on one core, and compare CPU times"),
           cl::sub(Compare), cl::cat(toolOptions()));
static cl::opt<double>
    Precision("precision", cl::init(TimingOptions().Precision),
              cl::value_desc("percent"),
              cl::desc("Stop when the interval is this close (default 1)"),
              cl::sub(Compare), cl::cat(toolOptions()));
static cl::opt<double> MaxTime("max-time", cl::init(TimingOptions().MaxSeconds),
                               cl::value_desc("seconds"),
                               cl::desc("Stop after this long (default 60)"),
                               cl::sub(Compare), cl::cat(toolOptions()));
static cl::opt<unsigned> Runs("runs", cl::desc("Time exactly this many pairs"),
                              cl::sub(Compare), cl::cat(toolOptions()));
static cl::opt<bool> JSON("json", cl::desc("Print the result as JSON"),
                          cl::sub(Compare), cl::cat(toolOptions()));

static Contestant contestantFor(const std::string &File) {
  Contestant C{File, {}, {}};
  std::string Path = absolutePath(File);
  if (!IsCommand)
    C.Command.Args.push_back(Path);
  for (const std::string &Word : commandWords())
    C.Command.Args.push_back(
        IsCommand ? join(SmallVector<StringRef>(split(Word, "{}")), Path)
                  : Word);
  return C;
}

static Error runCompare() {
  if (IsCommand && none_of(commandWords(),
                           [](StringRef Word) { return Word.contains("{}"); }))
    return makeError("the command does not use the files",
                     "write {} where the program goes");
  TimingOptions Opts;
  Opts.Paired = Paired;
  Opts.Precision = Precision;
  Opts.MaxSeconds = MaxTime;
  if (Runs.getNumOccurrences()) {
    if (Runs < 2)
      return makeError("--runs must be at least 2 to give an interval");
    Opts.MinPairs = Opts.MaxPairs = Runs;
    Opts.MaxSeconds = HUGE_VAL;
  }
  Expected<Comparison> Result = compareSpeed(
      contestantFor(BaselineFile), contestantFor(OptimizedFile), Opts);
  if (!Result)
    return Result.takeError();
  (JSON ? printComparisonAsJSON : printComparison)(*Result, outs());
  return Error::success();
}
