//===- HotFunctions.cpp - Which files a profile is worth giving to --------===//

#include "Driver/HotFunctions.h"
#include "CallGraph/ProfileDigest.h"
#include "Driver/Namesakes.h"
#include "ProfileData/ProfileFiles.h"
#include "Support/Files.h"
#include "llvm/ProfileData/SampleProfReader.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

static constexpr double HotShare = 0.999;
static constexpr uint64_t HeatBits = 3;

/// The count of the coldest hot function.
static double findThreshold(const ProfileDigest &Digest) {
  double Missing = HotShare * Digest.Graph.totalCost(), Count = 1;
  for (uint32_t Index : Digest.hottest(SIZE_MAX)) {
    Count = Digest.Graph.Functions[Index].Self;
    Missing -= Count;
    if (Missing <= 0)
      break;
  }
  return Count;
}

/// By the hash of a function's key.
using Counts = std::map<uint64_t, double>;

/// The samples of inlined code are kept under its callers, and only apply if
/// those get the profile. A part that the compiler has split off a function is
/// named after it.
static void addHolders(Counts &To, const FunctionSamples &Samples) {
  auto Raise = [&](FunctionId Name) {
    double &Count = To[Name.getHashCode()];
    Count = std::max<double>(Count, Samples.getTotalSamples());
  };
  Raise(Samples.getFunction());
  if (Samples.getFunction().isStringRef())
    if (StringRef Name = Samples.getFunction().stringRef();
        !Name.contains(FunctionSamples::UniqSuffix))
      Raise(FunctionId(Name.split('.').first));
  for (const SampleContextFrame &Frame :
       Samples.getContext().getContextFrames())
    Raise(Frame.Func);
  for (const auto &[Location, Callees] : Samples.getCallsiteSamples())
    for (const auto &[Name, Callee] : Callees)
      addHolders(To, Callee);
}

Expected<HotFunctions> HotFunctions::ofProfile(StringRef Path) {
  Expected<ProfileDigest> Digest = digestProfile(Path);
  if (!Digest)
    return Digest.takeError();
  Counts ByKey;
  for (auto [F, Node] : zip_equal(Digest->Functions, Digest->Graph.Functions))
    ByKey[F.KeyHash] += Node.Self;
  HotFunctions Result;
  Result.IsSampled = Digest->Source != ProfileDigest::Kind::Counters;
  if (Result.IsSampled) {
    Expected<SampleProfileFile> File = SampleProfileFile::read(Path);
    if (!File)
      return File.takeError();
    for (const auto &[Hash, Samples] : (*File)->getProfiles())
      addHolders(ByKey, Samples);
  }
  double Threshold = findThreshold(*Digest);
  for (auto [Key, Count] : ByKey)
    Result.Entries.push_back((Key & ~HeatBits) | (Count >= Threshold ? Hot
                                                  : Count ? Reached
                                                          : Unreached));
  return Result;
}

Expected<HotFunctions> HotFunctions::read(const Plan &P) {
  auto File = readFile(P.path("functions"));
  if (!File)
    return File.takeError();
  HotFunctions Result;
  Result.IsSampled = P.IsSampled;
  Result.Entries.resize((*File)->getBufferSize() / sizeof(uint64_t));
  memcpy(Result.Entries.data(), (*File)->getBufferStart(),
         Result.Entries.size() * sizeof(uint64_t));
  return Result;
}

Error HotFunctions::save(const Plan &P) const {
  return writeFileIfChanged(P.path("functions"),
                            {reinterpret_cast<const char *>(Entries.data()),
                             Entries.size() * sizeof(uint64_t)});
}

HotFunctions::Heat HotFunctions::heatOf(StringRef Key) const {
  uint64_t Hash = MD5Hash(Key) & ~HeatBits;
  auto It = lower_bound(Entries, Hash);
  return It != Entries.end() && (*It & ~HeatBits) == Hash ? Heat(*It & HeatBits)
                                                          : Unknown;
}

void HotFunctions::choose(const Notes &File, FileChoice &Choice) const {
  auto Hottest = [&](ArrayRef<std::string> Names, const Twine &Prefix = "") {
    Heat Most = Unknown;
    for (const std::string &Name : Names)
      Most = std::max(Most, heatOf((Prefix + Name).str()));
    return Most;
  };
  // A profile has the longer names only where it needs them, and one that an
  // earlier release wrote never has.
  Heat Own = Hottest(File.Globals);
  if (IsSampled) {
    std::string Suffix = namesakeSuffix(File.Source);
    for (const std::string &Name : File.Locals) {
      Heat AsNamesake = heatOf(Name + Suffix);
      if (AsNamesake && !is_contained(Choice.Namesakes, Name))
        Choice.Namesakes.push_back(Name);
      Own = std::max(Own, AsNamesake ? AsNamesake : heatOf(Name));
    }
  } else {
    StringRef BaseName = sys::path::filename(File.Source);
    Heat ByPath = Hottest(File.Locals, File.Source + ";");
    Choice.IsQualified |= ByPath && File.Source != BaseName;
    Own = std::max(Own, ByPath ? ByPath : Hottest(File.Locals, BaseName + ";"));
  }

  // In the second training too, the calls must reach the runtime.
  if (Own == Hot || File.CallsRuntime)
    Choice.Heat = FileChoice::Hot;
  else if (Hottest(File.Shared) == Hot)
    Choice.Heat =
        std::max(Choice.Heat,
                 Own == Reached ? FileChoice::Hot : FileChoice::HotIfEmitted);
}
