//===- Record.cpp - llvm-pgo record ---------------------------------------===//

#include "Commands/Command.h"
#include "Record/Program.h"
#include "Record/Recorder.h"
#include "Support/Diagnostics.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runRecord();

static Command Record("record",
                      "Sample a command's branches, with or without hardware "
                      "support",
                      runRecord, Command::TakesCommand);

static cl::list<std::string> Strays(cl::Positional, cl::desc("-- <command>"),
                                    cl::sub(Record), cl::cat(toolOptions()));

static cl::opt<std::string> Output("output", cl::init("perf.data"),
                                   cl::value_desc("file"),
                                   cl::desc("Where to write (perf.data)"),
                                   cl::sub(Record), cl::cat(toolOptions()));
static cl::alias OutputAlias("o", cl::aliasopt(Output), cl::Prefix,
                             cl::desc("Alias for --output"));

static cl::opt<std::string> Frequency(
    "freq", cl::value_desc("rate|max"),
    cl::desc("Bursts or timer samples for each second of CPU time (50)"),
    cl::sub(Record), cl::cat(toolOptions()));
static cl::alias FrequencyAlias("F", cl::aliasopt(Frequency), cl::Prefix,
                                cl::desc("Alias for --freq"));

static cl::opt<SampleSource> Source(
    "source", cl::desc("Where samples come from (the first that works)"),
    cl::values(clEnumValN(SampleSource::Hardware, "hardware",
                          "The processor's branch records, through perf"),
               clEnumValN(SampleSource::Bursts, "bursts",
                          "Branches traced in software"),
               clEnumValN(SampleSource::Timer, "timer",
                          "The instruction pointer and call stack only")),
    cl::sub(Record), cl::cat(toolOptions()));

static cl::opt<bool> Quiet("quiet", cl::desc("Print only warnings and errors"),
                           cl::sub(Record), cl::cat(toolOptions()));
static cl::alias QuietAlias("q", cl::aliasopt(Quiet),
                            cl::desc("Alias for --quiet"));

// For command lines that were written for perf.
static cl::opt<bool> Branches("branch-any",
                              cl::desc("Fail if branches cannot be recorded"),
                              cl::sub(Record), cl::cat(toolOptions()));
static cl::alias BranchesAlias("b", cl::aliasopt(Branches),
                               cl::desc("Alias for --branch-any"));
static cl::opt<bool> Stacks("g", cl::desc("Record call stacks (always on)"),
                            cl::sub(Record), cl::cat(toolOptions()));

static Error runRecord() {
  RecordOptions Options;
  Options.Command = commandWords();
  Options.Output = Output;
  Options.Quiet = Quiet;
  Options.NeedsBranches = Branches;
  if (Source.getNumOccurrences())
    Options.Source = Source;
  if (Options.Command.empty() || !Strays.empty())
    return makeError("the command to record has to follow '--'",
                     "usage: llvm-pgo record [-o perf.data] -- <command>");
  if (Output == "-" || Output.empty())
    return makeError("a recording has to go to a file", "name one with -o");
  if (Frequency == "max")
    Options.Frequency = RecordOptions::MaxFrequency;
  else if (Frequency.getNumOccurrences() &&
           (StringRef(Frequency).getAsInteger(10, Options.Frequency) ||
            Options.Frequency - 1 >= RecordOptions::MaxFrequency))
    return makeError("'" + Frequency + "' is not a sampling rate",
                     "give -F a number from 1 to " +
                         Twine(RecordOptions::MaxFrequency) + ", or 'max'");

  Expected<int> Status = record(Options);
  if (!Status)
    return Status.takeError();
  exitLike(*Status);
}
