//===- CheckedInProfile.cpp - The PROFILE keyword -------------------------===//

#include "Pipeline/CheckedInProfile.h"
#include "Driver/Notes.h"
#include "Pipeline/Planning.h"
#include "Profile/Merge.h"
#include "Profile/Staleness.h"
#include "Report/TrainingSummary.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static std::string howToRefresh(const Manifest &M) {
  std::string Command = quoteCommand(
      {"cmake", "--build", M.BinaryDir, "--target", M.Name + "-pgo-train"});
  if (StringRef(M.Generator).contains("Multi-Config"))
    Command += " --config " + M.Config;
  return "to write it afresh, run: " + Command;
}

Error pgo::validateCheckedInProfile(const Manifest &M) {
  const std::string &Path = M.CheckedInProfile;
  if (!sys::fs::exists(Path))
    return makeFileError(Path, "the PROFILE of " + M.Name + " does not exist",
                         howToRefresh(M));
  if (M.Tunes && !sys::fs::exists(M.tuningFile()))
    return makeFileError(M.tuningFile(),
                         "MODE tune needs this file beside the PROFILE",
                         howToRefresh(M));
  Expected<ProfileDigest> Digest = digestProfile(Path);
  if (!Digest)
    return makeError(toString(Digest.takeError()), howToRefresh(M));
  if (!Digest->Graph.totalCost())
    return makeFileError(Path, "holds no counts", howToRefresh(M));
  Mode Fitting =
      Digest->Source == ProfileDigest::Kind::ProbeSamples  ? Mode::CSSPGO
      : Digest->Source == ProfileDigest::Kind::LineSamples ? Mode::AutoFDO
                                                           : Mode::CS;
  if (Fitting != (M.Method == Mode::Instr ? Mode::CS : M.Method))
    return makeFileError(
        Path, "not a profile for MODE " + nameOf(M.Method),
        M.Tunes ? howToRefresh(M)
                : ("give add_pgo_target MODE " + nameOf(Fitting)).str());
  return Error::success();
}

Error pgo::checkIn(const Manifest &M, StringRef Trained) {
  const std::string &Path = M.CheckedInProfile;
  if (Error E = makeDirectory(sys::path::parent_path(Path)))
    return E;
  bool Text =
      is_contained({".proftext", ".txt"}, sys::path::extension(Path).lower());
  WeightedFile Input{Trained.str()};
  if (isSampling(M.Method)) {
    SampleMergeOptions Opts;
    if (Text)
      Opts.Write.Encoding = ProfileEncoding::Text;
    return mergeSampleProfiles(Input, Path, Opts);
  }
  InstrMergeOptions Opts = InstrMergeOptions::portable();
  Opts.Text = Text;
  return mergeInstrProfiles(Input, Path, Opts);
}

static Staleness gatherEvidence(const Manifest &M) {
  Staleness Evidence;
  for (const std::string &Object : M.Objects) {
    if (M.Method == Mode::CSSPGO)
      Evidence.addProbeDescriptors(Object);
    std::optional<Notes> File = Notes::read(Object);
    if (!File || M.Method == Mode::CSSPGO)
      continue;
    for (const std::string &Line : File->Trace)
      Evidence.addTraceLine(Line, File->Unit);
    // The compiler has not compared a cold file with the profile.
    if (File->Trace.empty())
      for (const std::string &Name :
           concat<std::string>(File->Globals, File->Locals, File->Shared))
        Evidence.addUncompared(Name, File->Unit);
  }
  // Under a project's own LTO, sections appear only at the link.
  if (M.Method == Mode::CSSPGO)
    for (const Manifest::Target &Target : M.Targets)
      Evidence.addProbeDescriptors(Target.File);
  return Evidence;
}

Error pgo::reportStaleness(const Manifest &M) {
  Expected<ProfileDigest> Digest =
      digestProfile(asNamedIn(M.Directory, M.CheckedInProfile));
  if (!Digest)
    return Digest.takeError();
  double Percent = gatherEvidence(M).markStale(*Digest);
  if (Percent == 0) {
    M.announce(M.CheckedInProfile + " matches the source");
    return Error::success();
  }
  std::string Message =
      formatv("{0}: {1:f1}% of its counts no longer match the source",
              M.CheckedInProfile, std::max(Percent, 0.1));
  for (uint32_t Index : Digest->hottest(SIZE_MAX)) {
    if (Digest->Functions[Index].IsStale) {
      Message +=
          ", most of all in " + briefName(Digest->Graph.Functions[Index].Name);
      break;
    }
  }
  if (Percent > M.MaxStale)
    return makeError(
        formatv("{0}; LLVM_PGO_MAX_STALE is {1:f1}%", Message, M.MaxStale),
        howToRefresh(M));
  reportWarning(Message, howToRefresh(M));
  return Error::success();
}
