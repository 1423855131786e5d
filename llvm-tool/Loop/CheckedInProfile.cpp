//===- CheckedInProfile.cpp - The PROFILE keyword -------------------------===//

#include "Loop/CheckedInProfile.h"
#include "Analysis/Staleness.h"
#include "Driver/Notes.h"
#include "Loop/Builder.h"
#include "Loop/Planning.h"
#include "ProfileData/Merge.h"
#include "Report/TrainingSummary.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static std::string howToRefresh(const Group &G) {
  return "to write it afresh, run: " + G.Builds->retrainingCommand();
}

Error pgo::validateCheckedInProfile(const Group &G) {
  const std::string &Path = G.Wanted.CheckedInProfile;
  if (!sys::fs::exists(Path))
    return makeFileError(Path, "the PROFILE of " + G.Name + " does not exist",
                         howToRefresh(G));
  if (G.Wanted.tunes() && !sys::fs::exists(G.tuningFile()))
    return makeFileError(G.tuningFile(),
                         "MODE tune needs this file beside the PROFILE",
                         howToRefresh(G));
  Expected<ProfileDigest> Digest = digestProfile(Path);
  if (!Digest)
    return makeError(toString(Digest.takeError()), howToRefresh(G));
  if (!Digest->Graph.totalCost())
    return makeFileError(Path, "holds no counts", howToRefresh(G));
  Mode Fitting =
      Digest->Source == ProfileDigest::Kind::ProbeSamples  ? Mode::CSSPGO
      : Digest->Source == ProfileDigest::Kind::LineSamples ? Mode::AutoFDO
                                                           : Mode::CS;
  if (Fitting != (G.Chosen.Method == Mode::Instr ? Mode::CS : G.Chosen.Method))
    return makeFileError(
        Path, "not a profile for MODE " + nameOf(G.Chosen.Method),
        G.Wanted.tunes()
            ? howToRefresh(G)
            : ("give add_pgo_target MODE " + nameOf(Fitting)).str());
  return Error::success();
}

Error pgo::checkIn(const Group &G, StringRef Trained) {
  const std::string &Path = G.Wanted.CheckedInProfile;
  if (Error E = makeDirectory(sys::path::parent_path(Path)))
    return E;
  bool Text =
      is_contained({".proftext", ".txt"}, sys::path::extension(Path).lower());
  WeightedFile Input{Trained.str()};
  if (isSampling(G.Chosen.Method)) {
    SampleMergeOptions Opts;
    if (Text)
      Opts.Write.Encoding = ProfileEncoding::Text;
    return mergeSampleProfiles(Input, Path, Opts);
  }
  InstrMergeOptions Opts = InstrMergeOptions::portable();
  Opts.Text = Text;
  return mergeInstrProfiles(Input, Path, Opts);
}

static Staleness gatherEvidence(const Group &G, const Product &Shipped) {
  Staleness Evidence;
  for (const std::string &Object : Shipped.Objects) {
    if (G.Chosen.Method == Mode::CSSPGO)
      Evidence.addProbeDescriptors(Object);
    std::optional<Notes> File = Notes::read(Object);
    if (!File || G.Chosen.Method == Mode::CSSPGO)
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
  if (G.Chosen.Method == Mode::CSSPGO)
    for (const Artifact &Target : Shipped.Targets)
      Evidence.addProbeDescriptors(Target.File);
  return Evidence;
}

Error pgo::reportStaleness(const Group &G) {
  Expected<ProfileDigest> Digest =
      digestProfile(asNamedIn(G.Directory, G.Wanted.CheckedInProfile));
  if (!Digest)
    return Digest.takeError();
  Expected<Product> Shipped = G.Builds->shipped();
  if (!Shipped)
    return Shipped.takeError();
  double Percent = gatherEvidence(G, *Shipped).markStale(*Digest);
  if (Percent == 0) {
    G.announce(G.Wanted.CheckedInProfile + " matches the source");
    return Error::success();
  }
  std::string Message =
      formatv("{0}: {1:f1}% of its counts no longer match the source",
              G.Wanted.CheckedInProfile, std::max(Percent, 0.1));
  for (uint32_t Index : Digest->hottest(SIZE_MAX)) {
    if (Digest->Functions[Index].IsStale) {
      Message +=
          ", most of all in " + briefName(Digest->Graph.Functions[Index].Name);
      break;
    }
  }
  if (Percent > G.Wanted.MaxStale)
    return makeError(formatv("{0}; LLVM_PGO_MAX_STALE is {1:f1}%", Message,
                             G.Wanted.MaxStale),
                     howToRefresh(G));
  reportWarning(Message, howToRefresh(G));
  return Error::success();
}
