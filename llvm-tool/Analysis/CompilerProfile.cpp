//===- CompilerProfile.cpp - The form of a profile that clang is given ----===//

#include "Analysis/CompilerProfile.h"
#include "CallGraph/ProfileDigest.h"
#include "ProfileData/Merge.h"
#include "ProfileData/ProfileFiles.h"
#include "Support/Files.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/SampleProfReader.h"
#include "llvm/Support/FileUtilities.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

/// Clang takes a function whose counts are all zero to be cold, and optimizes
/// it for size. With no record, it is built as it was before.
static Error dropUnreached(StringRef Profile, StringRef Output) {
  InstrMergeOptions Opts = InstrMergeOptions::portable();
  // A hot function that LTO has inlined everywhere has no counts in the second
  // training, and a link without LTO still calls it.
  Opts.DropsEmptyRecords = true;
  // ThinLTO names a static function that it exports after the hash of its
  // module. That of a training build matches no other, and may depend on its
  // directory, which must not reach the program.
  auto Reader = openInstrProfile(Profile);
  if (!Reader)
    return Reader.takeError();
  for (const NamedInstrProfRecord &Record : **Reader)
    if (auto [Name, Hash] = Record.Name.rsplit(".llvm."); !Hash.empty())
      Opts.Renames[Record.Name] = (Name + ".llvm.0").str();
  return mergeInstrProfiles(WeightedFile{Profile.str()}, Output, Opts);
}

static void copyCallees(FunctionSamples &Caller, SampleProfileMap &To) {
  for (const auto &Site : Caller.getCallsiteSamples()) {
    for (auto &[Name, Callee] : Caller.functionSamplesAt(Site.first)) {
      copyCallees(Callee, To);
      if (!Callee.getContext().hasAttribute(ContextDuplicatedIntoBase))
        To.create(Name).merge(Callee);
      Callee.getContext().setAttribute(ContextDuplicatedIntoBase);
    }
  }
}

/// The pre-inliner puts a function's samples under its caller's, and they are
/// lost if the two are in files that LTO does not bring together. So each
/// function also gets a copy, which the compiler knows not to count twice.
static Error copyOutOfCallers(const SampleProfileFile &File, StringRef Output) {
  SampleProfileMap Copies, &Profiles = File->getProfiles();
  for (auto &[Hash, Samples] : Profiles)
    copyCallees(Samples, Copies);
  for (auto &[Hash, Samples] : Copies)
    Profiles.create(Samples.getFunction()).merge(Samples);
  std::unique_ptr<ProfileSymbolList> Symbols = File->getProfileSymbolList();
  SampleWriteOptions Opts;
  Opts.Symbols = Symbols.get();
  Opts.UseMD5 = File->useMD5();
  Opts.Partial = File->getSummary().isPartialProfile();
  return writeSampleProfile(Profiles, Output, Opts);
}

Error pgo::prepareForCompiler(StringRef Profile, StringRef Output,
                              bool IsForOneFile) {
  auto Bytes = readFile(Profile);
  if (!Bytes)
    return Bytes.takeError();
  std::string Scratch = (Output + ".new").str();
  FileRemover Remover(Scratch);
  if (isSampleProfile((*Bytes)->getBuffer())) {
    Expected<SampleProfileFile> File = SampleProfileFile::read(Profile);
    if (!File)
      return File.takeError();
    if (IsForOneFile || !(*File)->profileIsPreInlined() ||
        (*File)->profileIsCS())
      return writeFileIfChanged(Output, (*Bytes)->getBuffer());
    if (Error E = copyOutOfCallers(*File, Scratch))
      return E;
  } else if (Error E = dropUnreached(Profile, Scratch)) {
    return E;
  }
  auto Prepared = readFile(Scratch);
  if (!Prepared)
    return Prepared.takeError();
  return writeFileIfChanged(Output, (*Prepared)->getBuffer());
}
