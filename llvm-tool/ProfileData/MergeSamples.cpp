//===- MergeSamples.cpp - Summing sample profiles -------------------------===//

#include "ProfileData/MergePolicy.h"
#include "Support/Diagnostics.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/ProfileData/SampleProfReader.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

namespace {
/// Copies samples under other names.
class Renamer {
public:
  explicit Renamer(const StringMap<std::string> &Renames) : Renames(Renames) {}

  FunctionSamples rename(const FunctionSamples &Old);

private:
  FunctionId rename(FunctionId Old) const {
    auto New =
        Old.isStringRef() ? Renames.find(Old.stringRef()) : Renames.end();
    return New == Renames.end() ? Old : FunctionId(New->second);
  }

  const StringMap<std::string> &Renames;
  /// A SampleContext does not own its frames.
  std::list<SampleContextFrameVector> Contexts;
};

class SampleMerger {
public:
  explicit SampleMerger(const SampleMergeOptions &Opts)
      : Opts(Opts), Names(Opts.Renames) {}

  /// Reads a file, in the memory that the last one no longer needs.
  Expected<SampleProfileFile> read(StringRef Path);
  Error add(const WeightedFile &Input, SampleProfileFile File);
  void reshape();
  Error write(StringRef Output, const FunctionFilter &Filter);

private:
  const SampleMergeOptions &Opts;
  Renamer Names;
  /// The sum points to names in the files that it came from.
  std::vector<SampleProfileFile> Files;
  std::string FirstPath;
  SampleProfileMap Sum;
  ProfileSymbolList Symbols;
};
} // namespace

FunctionSamples Renamer::rename(const FunctionSamples &Old) {
  FunctionSamples New;
  SampleContext Context = Old.getContext();
  if (Context.hasContext()) {
    SampleContextFrameVector &Frames =
        Contexts.emplace_back(Context.getContextFrames());
    for (SampleContextFrame &Frame : Frames)
      Frame.Func = rename(Frame.Func);
    Context.setContext(Frames);
  } else {
    Context.setFunction(rename(Old.getFunction()));
  }
  New.setContext(Context);
  New.setFunctionHash(Old.getFunctionHash());
  New.addTotalSamples(Old.getTotalSamples());
  New.addHeadSamples(Old.getHeadSamples());
  for (const auto &[At, Line] : Old.getBodySamples()) {
    New.addBodySamples(At.LineOffset, At.Discriminator, Line.getSamples());
    for (const auto &[Target, Count] : Line.getCallTargets())
      New.addCalledTargetSamples(At.LineOffset, At.Discriminator,
                                 rename(Target), Count);
  }
  for (const auto &[At, Types] : Old.getCallsiteTypeCounts())
    New.addCallsiteVTableTypeProfAt(At, Types);
  for (const auto &[At, Callees] : Old.getCallsiteSamples())
    for (const auto &[Name, Callee] : Callees)
      New.functionSamplesAt(At)[rename(Name)].merge(rename(Callee));
  return New;
}

Expected<SampleProfileFile> SampleMerger::read(StringRef Path) {
  if (!Files.empty())
    Files.back()->getProfiles().clear();
  return SampleProfileFile::read(Path);
}

Error SampleMerger::add(const WeightedFile &Input, SampleProfileFile File) {
  if (auto List = File->getProfileSymbolList(); List && !Opts.DropInputSymbols)
    Symbols.merge(*List);
  // A profile without functions is of no kind.
  if (File->getProfiles().empty())
    return Error::success();
  if (Files.empty())
    FirstPath = Input.Path;
  else if (File.kind() != Files.front().kind())
    return makeFileError(Input.Path,
                         "cannot be merged with '" + FirstPath +
                             "': it counts " + File.kind() + ", not " +
                             Files.front().kind(),
                         "merge only profiles that were converted alike");

  for (auto &[OldHash, Samples] : File->getProfiles()) {
    // The hash of a context costs an MD5 for each frame.
    hash_code Hash = OldHash;
    if (!Opts.Renames.empty()) {
      Samples = Names.rename(Samples);
      Hash = hash_value(Samples.getContext());
    }
    auto [It, IsNew] = Sum.try_emplace(Hash, Samples.getContext());
    if (IsNew && Input.Weight == 1) {
      It->second = std::move(Samples);
      continue;
    }
    sampleprof_error Result = It->second.merge(Samples, Input.Weight);
    if (Result != sampleprof_error::success)
      reportWarning(Input.Path + ": " + Samples.getContext().toString() + ": " +
                        make_error_code(Result).message(),
                    Result == sampleprof_error::hash_mismatch
                        ? "its samples are left out: merge only profiles of "
                          "the same source"
                        : "use smaller weights");
  }
  Files.push_back(std::move(File));
  return Error::success();
}

void SampleMerger::reshape() {
  // The flags are those of the last file read, which may have been skipped.
  if (!Files.empty()) {
    FunctionSamples::ProfileIsCS = Files.front()->profileIsCS();
    FunctionSamples::ProfileIsProbeBased = Files.front()->profileIsProbeBased();
    FunctionSamples::ProfileIsPreInlined = any_of(
        Files, [](const auto &File) { return File->profileIsPreInlined(); });
    FunctionSamples::ProfileIsFS =
        any_of(Files, [](const auto &File) { return File->profileIsFS(); });
    FunctionSamples::UseMD5 =
        any_of(Files, [](const auto &File) { return File->useMD5(); });
  }

  bool &IsCS = FunctionSamples::ProfileIsCS;
  if (IsCS && (Opts.MergeColdContexts || Opts.TrimColdContexts)) {
    std::unique_ptr<ProfileSummary> Summary =
        SampleProfileSummaryBuilder(ProfileSummaryBuilder::DefaultCutoffs)
            .computeSummaryForProfiles(Sum);
    SampleContextTrimmer(Sum).trimAndMergeColdContextProfiles(
        ProfileSummaryBuilder::getColdCountThreshold(
            Summary->getDetailedSummary()),
        Opts.TrimColdContexts, Opts.MergeColdContexts, Opts.ColdContextDepth,
        /*TrimBaseProfileOnly=*/false);
  }
  if (Opts.Layout == SampleLayout::Flat)
    ProfileConverter::flattenProfile(Sum, IsCS);
  else if (Opts.Layout == SampleLayout::Nested && IsCS)
    ProfileConverter(Sum).convertCSProfiles();
  IsCS &= Opts.Layout == SampleLayout::Unchanged;
}

Error SampleMerger::write(StringRef Output, const FunctionFilter &Filter) {
  if (!Filter.empty())
    for (auto It = Sum.begin(); It != Sum.end();)
      It = Filter.accepts(It->second.getContext().toString()) ? std::next(It)
                                                              : Sum.erase(It);
  for (StringRef Name : Opts.Symbols)
    Symbols.add(Name);
  SampleWriteOptions Write = Opts.Write;
  Write.Symbols = &Symbols;
  if (Write.Encoding == ProfileEncoding::ExtBinary)
    // Otherwise a hash would be written as if its digits were a name.
    Write.UseMD5 |= FunctionSamples::UseMD5;
  else if (Symbols.size())
    reportWarning("the list of symbols is left out of '" + Output + "'",
                  "only the --extbinary form can hold it");
  return writeSampleProfile(Sum, Output, Write);
}

Error pgo::mergeSampleProfiles(ArrayRef<WeightedFile> Inputs, StringRef Output,
                               const SampleMergeOptions &Opts) {
  Expected<FunctionFilter> Filter = FunctionFilter::create(Opts);
  if (!Filter)
    return Filter.takeError();
  auto Merger = std::make_unique<SampleMerger>(Opts);
  std::vector<Error> Failures;
  for (const WeightedFile &Input : sortInputs(Inputs)) {
    Expected<SampleProfileFile> File = Merger->read(Input.Path);
    if (!File) {
      Failures.push_back(File.takeError());
    } else if (Error E = Merger->add(Input, std::move(*File))) {
      Failures.push_back(std::move(E));
      return judgeFailures(std::move(Failures), 0, FailureMode::Any);
    }
  }
  if (Error E = judgeFailures(std::move(Failures), Inputs.size(), Opts.FailOn))
    return E;
  Merger->reshape();
  Error E = Merger->write(Output, *Filter);
  if (Opts.DisableFree)
    BuryPointer(std::move(Merger));
  return E;
}
