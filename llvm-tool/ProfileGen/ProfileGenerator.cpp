//===- ProfileGenerator.cpp - From counts by address to one profile -------===//

#include "ProfileGen/ProfileGenerator.h"
#include "Binary/PseudoProbes.h"
#include "ProfileGen/FlatProfile.h"
#include "ProfileGen/PreInliner.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/ProfileData/SampleProfReader.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

struct ProfileGenerator::State {
  /// The binary that decided the kind of profile.
  const ProfiledBinary *First = nullptr;
  /// Null unless there are contexts, which go there until finish().
  std::unique_ptr<ContextTree> Tree;
  InlinedSizes Sizes;
  SampleProfileMap Profiles;
  DenseSet<StringRef> AmbiguousNames;
};

ProfileGenerator::ProfileGenerator(const GenerationOptions &Opts)
    : Opts(Opts), S(std::make_unique<State>()) {
  FunctionSamples::ProfileIsCS = FunctionSamples::ProfileIsFS =
      FunctionSamples::ProfileIsProbeBased =
          FunctionSamples::ProfileIsPreInlined = FunctionSamples::UseMD5 =
              false;
  FunctionSamples::HasUniqSuffix = true;
}

ProfileGenerator::~ProfileGenerator() = default;

void pgo::resolveContexts(ProfiledBinary &Binary, AddressCounts &Counts,
                          const GenerationOptions &Opts) {
  if (Counts.Contexts != AddressCounts::CallAddresses)
    Counts.normalize();
  else if (Binary.usesProbes())
    shortenCallContexts(Counts, Opts);
  else
    Counts = symbolizeContexts(Binary, Counts, Opts);
}

/// The functions that any address of \p Counts is in.
static std::vector<const ProfiledFunction *>
functionsIn(ProfiledBinary &Binary, const AddressCounts &Counts) {
  DenseSet<uint64_t> Distinct;
  for (const CountedPair &Range : Counts.Ranges)
    Distinct.insert(Range.From);
  for (const CountedPair &Branch : Counts.Branches)
    Distinct.insert_range(std::array{Branch.From, Branch.To});
  if (Counts.Contexts == AddressCounts::CallAddresses)
    for (PathID Path = EmptyPath + 1; Path < Counts.Paths.size(); ++Path)
      Distinct.insert(Counts.Paths.label(Path));

  std::vector<uint64_t> Addresses(Distinct.begin(), Distinct.end());
  sort(Addresses);
  SetVector<const ProfiledFunction *, std::vector<const ProfiledFunction *>>
      Found;
  for (uint64_t Address : Addresses)
    if (const ProfiledFunction *F = Binary.functions().find(Address))
      Found.insert(F);
  return Found.takeVector();
}

/// Whether the compiler can match the counts of the code at \p Address. Without
/// -fdebug-info-for-profiling, line tables do not say where a function starts.
static bool hasSource(ProfiledBinary &Binary, uint64_t Address) {
  if (!Binary.usesProbes()) {
    const SourceScope *Scope = Binary.debugInfo().findScope(Address);
    return Scope && Scope->DeclLine;
  }
  const ProfiledFunction *F = Binary.functions().find(Address);
  return F && any_of(F->Parts, [&](const AddressRange &Part) {
           return !Binary.probes()
                       .getAddress2ProbesMap()
                       .find(Part.start(), Part.end())
                       .empty();
         });
}

static void measureCoverage(ProfiledBinary &Binary, const AddressCounts &Counts,
                            ProfileGenerator::Coverage &Result) {
  DenseMap<uint64_t, uint64_t> ByStart;
  for (const CountedPair &Range : Counts.Ranges)
    ByStart[Range.From] += Range.Count;
  for (auto [Address, Count] : ByStart)
    (hasSource(Binary, Address) ? Result.WithSource : Result.WithoutSource) +=
        Count;
}

Error ProfileGenerator::adoptKind(ProfiledBinary &Binary, bool HasContexts) {
  if (!S->First) {
    S->First = &Binary;
    FunctionSamples::ProfileIsCS = HasContexts;
    FunctionSamples::ProfileIsProbeBased = Binary.usesProbes();
    FunctionSamples::ProfileIsFS = Binary.isFlowSensitive();
  }
  auto Conflict = [&](StringRef What, StringRef Remedy) {
    return makeFileError(Binary.file().path(),
                         "only one of it and '" + S->First->file().path() +
                             "' has " + What,
                         Remedy);
  };
  if (Binary.usesProbes() != S->First->usesProbes())
    return Conflict("pseudo probes",
                    "build them alike, or pass --use-dwarf-correlation");
  if (Binary.isFlowSensitive() != S->First->isFlowSensitive())
    return Conflict("flow-sensitive discriminators",
                    "build them alike, or convert them apart");
  return Error::success();
}

bool ProfileGenerator::needsSizes() const {
  return FunctionSamples::ProfileIsCS && Opts.PreInline &&
         Opts.PreInliner.UseCodeSize;
}

Expected<ProfileGenerator::Coverage>
ProfileGenerator::add(ProfiledBinary &Binary, AddressCounts Counts) {
  if (Binary.usesProbes() && Counts.Contexts == AddressCounts::SourceFrames)
    return makeFileError(Binary.file().path(),
                         "it has pseudo probes, but the contexts are by line",
                         "pass --use-dwarf-correlation");
  // Cutting ranges at inlined calls would count them twice.
  Coverage Result;
  if (!Binary.usesProbes())
    measureCoverage(Binary, Counts, Result);
  resolveContexts(Binary, Counts, Opts);
  bool HasContexts = Counts.Contexts != AddressCounts::NoContexts;
  std::vector<const ProfiledFunction *> Functions =
      Opts.ZeroAllFunctions && !HasContexts ? Binary.functions().all()
                                            : functionsIn(Binary, Counts);
  if (Binary.usesProbes()) {
    if (Error E = Binary.decodeProbes(Functions))
      return E;
    S->AmbiguousNames.insert_range(Binary.probes().ambiguousNames());
    measureCoverage(Binary, Counts, Result);
  }
  if (Functions.empty() && (Binary.usesProbes() || Binary.debugInfo().empty()))
    return Result;

  if (Error E = adoptKind(Binary, HasContexts))
    return E;
  if (HasContexts)
    addContexts(Binary, Counts);
  else
    addFlat(Binary, Counts);
  if (needsSizes())
    S->Sizes.add(Binary, Functions);
  return Result;
}

static void warnOfNamesake(const ProfiledBinary &Binary, FunctionId Function) {
  reportWarning(
      Binary.file().path() + ": the counts of '" + Function.stringRef() +
      "' are left out: another binary has a different function of that name");
}

void ProfileGenerator::addFlat(ProfiledBinary &Binary,
                               const AddressCounts &Counts) {
  SampleProfileMap Own = buildFlatProfile(Binary, Counts, Opts);
  S->Profiles.merge(Own);
  // What is left has a name that an earlier binary has too.
  for (const FunctionSamples &Profile : make_second_range(Own))
    if (S->Profiles.create(Profile.getContext()).merge(Profile) ==
        sampleprof_error::hash_mismatch)
      warnOfNamesake(Binary, Profile.getFunction());
}

void ProfileGenerator::addContexts(ProfiledBinary &Binary,
                                   const AddressCounts &Counts) {
  auto Own = std::make_unique<ContextTree>();
  (Binary.usesProbes() ? buildProbeContexts : buildLineContexts)(Binary, Counts,
                                                                 Opts, *Own);
  if (!S->Tree) {
    S->Tree = std::move(Own);
    return;
  }
  for (FunctionId Function : S->Tree->merge(*Own))
    warnOfNamesake(Binary, Function);
}

Error ProfileGenerator::add(ProfiledBinary &Binary,
                            SampleProfileFile &Profile) {
  FunctionSamples::ProfileIsFS |= Binary.isFlowSensitive();
  if (!Profile->profileIsCS()) {
    S->Profiles = std::move(Profile->getProfiles());
    return Error::success();
  }

  S->Tree = std::make_unique<ContextTree>();
  DenseSet<uint64_t> Names;
  for (FunctionSamples &Context : make_second_range(Profile->getProfiles())) {
    for (const SampleContextFrame &Frame :
         Context.getContext().getContextFrames())
      Names.insert(Frame.Func.getHashCode());
    S->Tree->tracker()
        .getOrCreateContextPath(Context.getContext(), /*AllowCreate=*/true)
        ->setFunctionSamples(&Context);
  }
  if (!needsSizes())
    return Error::success();
  std::vector<const ProfiledFunction *> Functions = Binary.functions().all();
  erase_if(Functions, [&](const ProfiledFunction *F) {
    return !Names.contains(MD5Hash(F->Name));
  });
  if (Binary.usesProbes())
    if (Error E = Binary.decodeProbes(Functions))
      return E;
  S->Sizes.add(Binary, Functions);
  return Error::success();
}

static std::unique_ptr<ProfileSummary>
summarize(const SampleProfileMap &Profiles) {
  SampleProfileSummaryBuilder Builder(ProfileSummaryBuilder::DefaultCutoffs);
  for (const FunctionSamples &Profile : make_second_range(Profiles))
    Builder.addRecord(Profile);
  return Builder.getSummary();
}

template <typename MapT, typename TestT>
static void eraseProfilesIf(MapT &Profiles, TestT Test) {
  for (auto I = Profiles.begin(); I != Profiles.end();)
    I = Test(I->second) ? Profiles.erase(I) : std::next(I);
}

void ProfileGenerator::finishFlat() {
  if (!Opts.TrimCold)
    return;
  uint64_t Cold = ProfileSummaryBuilder::getColdCountThreshold(
      summarize(S->Profiles)->getDetailedSummary());
  eraseProfilesIf(S->Profiles, [&](const FunctionSamples &Profile) {
    return Profile.getTotalSamples() < Cold;
  });
}

void ProfileGenerator::finishContexts() {
  std::unique_ptr<ProfileSummary> Summary;
  {
    SampleProfileMap ByFunction;
    S->Tree->tracker().createContextLessProfileMap(ByFunction);
    Summary = summarize(ByFunction);
  }
  if (Opts.PreInline)
    preInline(*S->Tree, S->Sizes, *Summary, Opts.PreInliner);
  S->Profiles = S->Tree->takeProfiles();
  SampleContextTrimmer(S->Profiles)
      .trimAndMergeColdContextProfiles(
          ProfileSummaryBuilder::getHotCountThreshold(
              Summary->getDetailedSummary()),
          Opts.TrimCold, Opts.MergeColdContexts.value_or(!Opts.PreInline),
          std::max(Opts.ColdContextDepth, 1U),
          /*TrimBaseProfileOnly=*/Opts.PreInline);
  if (Opts.Nest) {
    ProfileConverter(S->Profiles).convertCSProfiles();
    FunctionSamples::ProfileIsCS = false;
  }
}

/// Removes functions, inlined or not, whose summed counts would match nothing.
template <typename MapT>
static void dropFunctions(MapT &Profiles,
                          function_ref<bool(StringRef)> IsAmbiguous) {
  eraseProfilesIf(Profiles, [&](FunctionSamples &Profile) {
    FunctionId Name = Profile.getFunction();
    if (Name.isStringRef() && IsAmbiguous(Name.stringRef()))
      return true;
    for (const LineLocation &Call :
         make_first_range(Profile.getCallsiteSamples()))
      dropFunctions(Profile.functionSamplesAt(Call), IsAmbiguous);
    return false;
  });
}

namespace {
struct LineTotals {
  uint64_t Count = 0, Lines = 0;

  void add(const FunctionSamples &Profile) {
    Lines += Profile.getBodySamples().size();
    for (const SampleRecord &Line : make_second_range(Profile.getBodySamples()))
      Count = SaturatingAdd(Count, Line.getSamples());
    for (const auto &Callees : make_second_range(Profile.getCallsiteSamples()))
      for (const FunctionSamples &Callee : make_second_range(Callees))
        add(Callee);
  }
};
} // namespace

/// The least mean count of a line among the densest functions that together
/// hold \p Cutoff millionths of all counts.
static double densityOf(const SampleProfileMap &Profiles, unsigned Cutoff) {
  std::vector<std::pair<double, uint64_t>> Functions;
  double Wanted = 0;
  for (const FunctionSamples &Profile : make_second_range(Profiles)) {
    LineTotals Totals;
    Totals.add(Profile);
    if (Totals.Lines)
      Functions.emplace_back(double(Totals.Count) / Totals.Lines, Totals.Count);
    Wanted += Totals.Count;
  }
  Wanted = Wanted * Cutoff / ProfileSummary::Scale;
  sort(Functions);
  double Density = 0;
  for (; Wanted > 0 && !Functions.empty(); Functions.pop_back()) {
    Density = Functions.back().first;
    Wanted -= Functions.back().second;
  }
  return Density;
}

double ProfileGenerator::finish() {
  if (S->Tree)
    finishContexts();
  else
    finishFlat();
  std::set<StringRef> LeftOut;
  dropFunctions(S->Profiles, [&](StringRef Name) {
    if (S->AmbiguousNames.contains(Name)) {
      LeftOut.insert(Name);
      return true;
    }
    // Every file has its own initializers under these names.
    return Name.starts_with("__cxx_global_var_init") ||
           Name.starts_with("__tls_init");
  });
  for (StringRef Name : LeftOut)
    reportWarning(
        "the counts of '" + Name +
            "' are left out: different static functions have that name",
        "rename one, or compile with -funique-internal-linkage-names");
  if (Opts.MarkPreInlined) {
    for (FunctionSamples &Profile : make_second_range(S->Profiles))
      Profile.setContextAttribute(ContextShouldBeInlined);
    FunctionSamples::ProfileIsPreInlined = true;
  }
  return densityOf(S->Profiles, Opts.DensityCutoff);
}

void ProfileGenerator::bury() { BuryPointer(std::move(S)); }

bool ProfileGenerator::empty() const { return S->Profiles.empty(); }

Error ProfileGenerator::write(StringRef Path, SampleWriteOptions Format,
                              const ProfiledBinaries *ListSymbolsOf) {
  ProfileSymbolList Symbols;
  if (ListSymbolsOf) {
    for (const std::unique_ptr<ProfiledBinary> &Binary : *ListSymbolsOf)
      for (const ProfiledFunction *F : Binary->functions().all())
        Symbols.add(F->Name);
    Format.Symbols = &Symbols;
  }
  return writeSampleProfile(S->Profiles, Path, Format);
}
