//===- Merge.cpp - llvm-pgo merge -----------------------------------------===//

#include "ProfileData/Merge.h"
#include "Commands/ProfileOptions.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LineIterator.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runMerge();
static Command Merge("merge", "Sum instrumented or sample profiles", runMerge);

static cl::list<std::string> Paths(cl::Positional, cl::sub(Merge),
                                   cl::desc("<file or directory>..."));
static cl::list<std::string>
    WeightedPaths("weighted-input", cl::sub(Merge), cl::cat(toolOptions()),
                  cl::value_desc("weight>,<file"),
                  cl::desc("An input that counts several times"));
static cl::opt<std::string>
    ListFile("input-files", cl::sub(Merge), cl::cat(toolOptions()),
             cl::value_desc("file"),
             cl::desc("A list of inputs, one [<weight>,]<file> a line"));
static cl::alias ListFileAlias("f", cl::aliasopt(ListFile),
                               cl::desc("Alias for --input-files"));
static cl::opt<bool>
    DumpInputs("dump-input-file-list", cl::sub(Merge), cl::cat(toolOptions()),
               cl::desc("Print the inputs and their weights, and stop"));
static cl::opt<std::string> Output("output", cl::sub(Merge),
                                   cl::cat(toolOptions()), cl::init("-"),
                                   cl::value_desc("file"),
                                   cl::desc("Where to write the sum"));
static cl::alias OutputAlias("o", cl::aliasopt(Output),
                             cl::desc("Alias for --output"));
static cl::opt<ProfileKind> Kind(cl::sub(Merge), cl::cat(toolOptions()),
                                 cl::desc("Kind of profile:"),
                                 profileKindValues());
static cl::opt<ProfileEncoding> Encoding(
    cl::sub(Merge), cl::cat(toolOptions()), cl::desc("Form of the output:"),
    cl::values(clEnumValN(ProfileEncoding::ExtBinary, "extbinary",
                          "Indexed; for samples, with sections (default)"),
               clEnumValN(ProfileEncoding::Binary, "binary",
                          "Indexed; for samples, the older binary form"),
               clEnumValN(ProfileEncoding::Text, "text", "Text")));
static cl::opt<FailureMode> FailOn(
    "failure-mode", cl::sub(Merge), cl::cat(toolOptions()),
    cl::desc("When unreadable inputs are an error"),
    cl::values(clEnumValN(FailureMode::Any, "any", "If any is (default)"),
               clEnumValN(FailureMode::All, "all", "If all are"),
               clEnumValN(FailureMode::Never, "warn", "Never")));
static cl::opt<std::string>
    RenameFile("remapping-file", cl::sub(Merge), cl::cat(toolOptions()),
               cl::value_desc("file"),
               cl::desc("Rename functions, one '<old> <new>' a line"));
static cl::alias RenameFileAlias("r", cl::aliasopt(RenameFile),
                                 cl::desc("Alias for --remapping-file"));
static cl::opt<std::string> Keep("function", cl::sub(Merge),
                                 cl::cat(toolOptions()),
                                 cl::value_desc("regex"),
                                 cl::desc("Keep only these functions"));
static cl::opt<std::string> Drop("no-function", cl::sub(Merge),
                                 cl::cat(toolOptions()),
                                 cl::value_desc("regex"),
                                 cl::desc("Leave out these functions"));
static cl::opt<unsigned>
    Threads("num-threads", cl::sub(Merge), cl::cat(toolOptions()),
            cl::desc("The most threads to use (default: one for each core)"));
static cl::alias ThreadsAlias("j", cl::aliasopt(Threads), cl::Prefix,
                              cl::desc("Alias for --num-threads"));

static cl::opt<bool> Sparse("sparse", cl::sub(Merge), cl::cat(instrOptions()),
                            cl::desc("Leave out functions that never ran"));
static cl::opt<bool>
    PreviousVersion("write-prev-version", cl::sub(Merge),
                    cl::cat(instrOptions()),
                    cl::desc("Write a version that clang 19 reads too"));
static cl::opt<bool> KeepVTableNames("keep-vtable-symbols", cl::sub(Merge),
                                     cl::cat(instrOptions()),
                                     cl::desc("Keep the names of vtables"));
static cl::opt<std::string>
    DebugInfoFile("debug-info", cl::sub(Merge), cl::cat(instrOptions()),
                  cl::value_desc("file"),
                  cl::desc("Find the counters' functions in this DWARF"));
static cl::opt<std::string>
    BinaryFile("binary-file", cl::sub(Merge), cl::cat(instrOptions()),
               cl::value_desc("file"),
               cl::desc("Find the counters' functions in this binary"));
static cl::opt<unsigned> MaxCorrelationWarnings(
    "max-debug-info-correlation-warnings", cl::sub(Merge),
    cl::cat(instrOptions()),
    cl::init(InstrMergeOptions().MaxCorrelationWarnings),
    cl::desc("The most warnings about either file; 0 is no limit"));
static cl::opt<uint64_t>
    MaxTraces("temporal-profile-trace-reservoir-size", cl::sub(Merge),
              cl::cat(instrOptions()), cl::init(InstrMergeOptions().MaxTraces),
              cl::desc("The most temporal traces to keep"));
static cl::opt<uint64_t>
    MaxTraceLength("temporal-profile-max-trace-length", cl::sub(Merge),
                   cl::cat(instrOptions()),
                   cl::init(InstrMergeOptions().MaxTraceLength),
                   cl::desc("The most functions to keep of a temporal trace"));

static cl::opt<SampleLayout>
    Layout("convert-sample-profile-layout", cl::sub(Merge),
           cl::cat(sampleOptions()), cl::desc("Change the layout"),
           cl::values(clEnumValN(SampleLayout::Nested, "nest",
                                 "Nest calling contexts in their callers"),
                      clEnumValN(SampleLayout::Flat, "flat",
                                 "One profile for each function")));
static cl::opt<std::string>
    SymbolFile("prof-sym-list", cl::sub(Merge), cl::cat(sampleOptions()),
               cl::value_desc("file"),
               cl::desc("The program's symbols, one a line"));
static cl::opt<bool> DropSymbols("drop-profile-symbol-list", cl::sub(Merge),
                                 cl::cat(sampleOptions()),
                                 cl::desc("Leave out the inputs' symbols"));
static cl::opt<bool> Compress("compress-all-sections", cl::sub(Merge),
                              cl::cat(sampleOptions()),
                              cl::desc("Compress the output"));
static cl::opt<bool> UseMD5("use-md5", cl::sub(Merge), cl::cat(sampleOptions()),
                            cl::desc("Write hashes in place of names"));
static cl::opt<bool>
    Partial("gen-partial-profile", cl::sub(Merge), cl::cat(sampleOptions()),
            cl::desc("Say that code without samples may not be cold"));
static cl::opt<bool>
    Split("split-layout", cl::sub(Merge), cl::cat(sampleOptions()),
          cl::desc("Keep functions without inlined callees apart"));
static cl::opt<uint64_t>
    SizeLimit("output-size-limit", cl::sub(Merge), cl::cat(sampleOptions()),
              cl::value_desc("bytes"),
              cl::desc("Leave out the coldest functions, to fit"));
static cl::opt<bool> MergeCold("sample-merge-cold-context", cl::sub(Merge),
                               cl::cat(sampleOptions()),
                               cl::desc("Shorten and sum cold contexts"));
static cl::opt<bool> TrimCold("sample-trim-cold-context", cl::sub(Merge),
                              cl::cat(sampleOptions()),
                              cl::desc("Leave out cold contexts"));
static cl::opt<unsigned>
    ColdDepth("sample-frame-depth-for-cold-context", cl::sub(Merge),
              cl::cat(sampleOptions()), cl::init(1),
              cl::desc("The frames to keep of a cold context"));

/// Calls \p Visit with each line of \p Path that is not blank or a comment, and
/// with its place for diagnostics.
static Error
forEachLine(StringRef Path,
            function_ref<Error(StringRef Line, const Twine &Place)> Visit) {
  if (Path.empty())
    return Error::success();
  auto Buffer = readFile(Path, /*NullTerminated=*/true);
  if (!Buffer)
    return Buffer.takeError();
  for (line_iterator It(**Buffer); !It.is_at_eof(); ++It) {
    StringRef Line = It->trim();
    if (!Line.empty() && !Line.starts_with("#"))
      if (Error E = Visit(Line, Path + ":" + Twine(It.line_number())))
        return E;
  }
  return Error::success();
}

/// Adds \p Path, or every file under it.
static Error addInput(std::vector<WeightedFile> &Inputs, StringRef Path,
                      uint64_t Weight) {
  sys::fs::file_status Status;
  std::error_code EC;
  if (Path != "-")
    EC = sys::fs::status(Path, Status);
  if (!EC && !sys::fs::is_directory(Status))
    Inputs.push_back({Path.str(), Weight});
  else if (!EC)
    for (sys::fs::recursive_directory_iterator It(Path, EC), End;
         !EC && It != End; It.increment(EC))
      if (sys::fs::is_regular_file(It->path()))
        Inputs.push_back({It->path(), Weight});
  if (EC)
    return makeFileError(Path, EC.message(),
                         "check the path and its permissions");
  return Error::success();
}

static Error addWeightedInput(std::vector<WeightedFile> &Inputs, StringRef Text,
                              const Twine &Place) {
  auto [Digits, Path] = Text.split(',');
  uint64_t Weight;
  if (Digits.getAsInteger(10, Weight) || !Weight || Path.empty())
    return makeError("input weight must be a positive integer: '" + Text +
                         "' in " + Place,
                     "write <weight>,<file>");
  return addInput(Inputs, Path, Weight);
}

static Expected<std::vector<WeightedFile>> collectInputs() {
  std::vector<WeightedFile> Inputs;
  for (StringRef Path : Paths)
    if (Error E = addInput(Inputs, Path, 1))
      return E;
  for (StringRef Text : WeightedPaths)
    if (Error E = addWeightedInput(Inputs, Text, "--weighted-input"))
      return E;
  if (Error E = forEachLine(ListFile, [&](StringRef Line, const Twine &Place) {
        return Line.contains(',') && !sys::fs::exists(Line)
                   ? addWeightedInput(Inputs, Line, Place)
                   : addInput(Inputs, Line, 1);
      }))
    return E;
  if (Inputs.empty())
    return makeError("no input files specified",
                     "name profiles, or directories that hold some");
  return Inputs;
}

static Error readSharedOptions(MergeOptions &Opts) {
  Opts.FailOn = FailOn;
  Opts.Keep = Keep;
  Opts.Drop = Drop;
  Opts.DisableFree = true;
  return forEachLine(
      RenameFile, [&](StringRef Line, const Twine &Place) -> Error {
        SmallVector<StringRef, 2> Names;
        SplitString(Line, Names);
        if (Names.size() != 2)
          return makeFileError(Place, "unexpected line in remapping file",
                               "write '<old name> <new name>'");
        Opts.Renames.try_emplace(Names[0], Names[1]);
        return Error::success();
      });
}

static Error mergeInstr(ArrayRef<WeightedFile> Inputs) {
  if (!DebugInfoFile.empty() && !BinaryFile.empty())
    return makeError("--debug-info and --binary-file exclude each other",
                     "pass the one that -profile-correlate named");
  InstrMergeOptions Opts;
  if (Error E = readSharedOptions(Opts))
    return E;
  Opts.Text = Encoding == ProfileEncoding::Text;
  Opts.Sparse = Sparse;
  Opts.PreviousVersion = PreviousVersion;
  Opts.KeepVTableNames = KeepVTableNames;
  Opts.Threads = Threads;
  Opts.MaxTraces = MaxTraces;
  Opts.MaxTraceLength = MaxTraceLength;
  Opts.DebugInfoFile = DebugInfoFile;
  Opts.BinaryFile = BinaryFile;
  Opts.MaxCorrelationWarnings = MaxCorrelationWarnings;
  return mergeInstrProfiles(Inputs, Output, Opts);
}

static Error mergeSamples(ArrayRef<WeightedFile> Inputs) {
  for (const cl::opt<bool> *Flag : {&Compress, &UseMD5, &Partial})
    if (*Flag && Encoding != ProfileEncoding::ExtBinary)
      return makeError("--" + Flag->ArgStr + " needs --extbinary",
                       "leave out --text and --binary");
  SampleMergeOptions Opts;
  if (Error E = readSharedOptions(Opts))
    return E;
  if (Error E = forEachLine(SymbolFile, [&](StringRef Line, const Twine &) {
        Opts.Symbols.push_back(Line.str());
        return Error::success();
      }))
    return E;
  Opts.Write.Encoding = Encoding;
  Opts.Write.SizeLimit = SizeLimit;
  Opts.Write.Compress = Compress;
  Opts.Write.UseMD5 = UseMD5;
  Opts.Write.Partial = Partial;
  Opts.Write.Split = Split;
  Opts.Layout = Layout;
  Opts.DropInputSymbols = DropSymbols;
  Opts.MergeColdContexts = MergeCold;
  Opts.TrimColdContexts = TrimCold;
  Opts.ColdContextDepth = ColdDepth;
  return mergeSampleProfiles(Inputs, Output, Opts);
}

static Error runMerge() {
  if (Error E = refuseOtherKindsOptions(Merge, Kind))
    return E;
  Expected<std::vector<WeightedFile>> Inputs = collectInputs();
  if (!Inputs)
    return Inputs.takeError();
  if (DumpInputs) {
    for (const WeightedFile &Input : *Inputs)
      outs() << Input.Weight << ',' << Input.Path << '\n';
    return Error::success();
  }
  return Kind == ProfileKind::Sample ? mergeSamples(*Inputs)
                                     : mergeInstr(*Inputs);
}
