//===- Conversion.cpp - From recordings to a profile for clang ------------===//

#include "ProfileGen/Conversion.h"
#include "ProfileGen/ProfileGenerator.h"
#include "Samples/RangeCounts.h"
#include "Samples/VTableLoads.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

Expected<ProfiledBinaries> pgo::openBinaries(ArrayRef<BinaryOptions> Options) {
  ProfiledBinaries Binaries;
  for (const BinaryOptions &Opts : Options)
    if (Error E = ProfiledBinary::open(Opts).moveInto(Binaries.emplace_back()))
      return E;
  return Binaries;
}

/// Reports \p E, the reason for there being no profile.
static Expected<SampleAccount> giveUp(Error E, SampleAccount Account,
                                      const ConvertOptions &Opts) {
  if (!Opts.Counting.MappingLog)
    return E;
  reportWarning(toString(std::move(E)), "no profile is written");
  return Account;
}

static Error explainEmptiness(const SampleAccount &Account,
                              const ConvertOptions &Opts) {
  ArrayRef<std::string> Inputs = Opts.Counting.Recordings.empty()
                                     ? Opts.UnsymbolizedProfiles
                                     : Opts.Counting.Recordings;
  std::string Name = Inputs.empty() ? "the counts" : Inputs[0];
  if (Inputs.size() > 1)
    Name += " and " + std::to_string(Inputs.size() - 1) + " more";
  return Account.explainEmptiness(Name, Opts.Binaries[0].Path);
}

static Expected<SampleAccount> writeUnsymbolized(ProfiledBinary &Binary,
                                                 SampleCounts Counts,
                                                 const ConvertOptions &Opts) {
  AddressCounts &Own = Counts.Binaries[0];
  if (Own.empty())
    return giveUp(explainEmptiness(Counts.Account, Opts), Counts.Account, Opts);
  resolveContexts(Binary, Own, Opts.Generation);
  if (Error E = writeFile(Opts.Output, [&](raw_fd_ostream &OS) {
        printUnsymbolizedProfile(Own, baseAddress(Binary.file(), Opts.Base),
                                 OS);
        return Error::success();
      }))
    return E;
  return std::move(Counts.Account);
}

static Expected<SampleAccount> finishAndWrite(ProfileGenerator &Generator,
                                              const ProfiledBinaries &Binaries,
                                              SampleAccount Account,
                                              uint64_t CountScale,
                                              const ConvertOptions &Opts) {
  Account.Density = Generator.finish() / CountScale;
  Account.WantedDensity = Opts.Generation.WantedDensity;
  if (Generator.empty())
    return giveUp(makeFileError(Opts.Output, "the profile would be empty",
                                "check that the binary has debug information, "
                                "and that trimming leaves something"),
                  Account, Opts);
  if (Error E = Generator.write(Opts.Output, Opts.Format,
                                Opts.ListSymbols ? &Binaries : nullptr))
    return E;
  if (Opts.DisableFree)
    Generator.bury();
  return Account;
}

/// Where binaries have different functions of one name, the first one's is
/// kept.
static std::vector<unsigned> busiestFirst(ArrayRef<AddressCounts> Binaries) {
  std::vector<std::pair<uint64_t, unsigned>> Totals;
  for (auto [Index, Counts] : enumerate(Binaries)) {
    uint64_t Total = 0;
    for (const CountedPair &Range : Counts.Ranges)
      Total += Range.Count;
    Totals.emplace_back(UINT64_MAX - Total, Index);
  }
  sort(Totals);
  auto Order = make_second_range(Totals);
  return {Order.begin(), Order.end()};
}

Expected<SampleAccount> pgo::writeProfile(const ProfiledBinaries &Binaries,
                                          SampleCounts Counts,
                                          const ConvertOptions &Opts) {
  SampleAccount &Account = Counts.Account;
  if (Error E = Counts.checkBinariesMatch())
    return giveUp(std::move(E), Account, Opts);
  if (Opts.SkipSymbolization)
    return writeUnsymbolized(*Binaries[0], std::move(Counts), Opts);

  ProfileGenerator Generator(Opts.Generation);
  uint64_t WithSource = 0, WithoutSource = 0;
  for (unsigned Index : busiestFirst(Counts.Binaries)) {
    ProfiledBinary &Binary = *Binaries[Index];
    if (Counts.Binaries[Index].empty()) {
      Account.Unsampled.push_back(Binary.file().path().str());
      if (!Opts.Generation.ZeroAllFunctions)
        continue;
    }
    auto Coverage = Generator.add(Binary, std::move(Counts.Binaries[Index]));
    Binary.reportProblems();
    if (!Coverage)
      return Coverage.takeError();
    WithSource += Coverage->WithSource;
    WithoutSource += Coverage->WithoutSource;
  }

  if (!Counts.AreEstimates) {
    Account.Ranges[RangeState::Good] = WithSource;
    Account.Ranges[RangeState::NoSource] = WithoutSource;
  } else if (!WithSource) {
    Account.Lost[SampleLoss::NoSource] += std::exchange(Account.Used, 0);
  }
  if (!WithSource && Opts.UnsymbolizedProfiles.empty())
    return giveUp(explainEmptiness(Account, Opts), Account, Opts);
  return finishAndWrite(Generator, Binaries, std::move(Account),
                        Counts.AreEstimates ? EstimateScale : 1, Opts);
}

static Expected<SampleAccount>
reprocessProfile(const ProfiledBinaries &Binaries, const ConvertOptions &Opts) {
  ProfileGenerator Generator(Opts.Generation);
  Expected<SampleProfileFile> Profile =
      SampleProfileFile::read(Opts.SampleProfile);
  if (!Profile)
    return Profile.takeError();
  if (Error E = Generator.add(*Binaries[0], *Profile))
    return E;
  return finishAndWrite(Generator, Binaries, {}, 1, Opts);
}

static Expected<SampleCounts> readUnsymbolized(const ProfiledBinary &Binary,
                                               UniqueStringSaver &Names,
                                               const ConvertOptions &Opts) {
  SampleCounts Result;
  AddressCounts &Counts = Result.Binaries.emplace_back();
  for (const std::string &Path : Opts.UnsymbolizedProfiles) {
    auto Text = readFile(Path);
    if (!Text)
      return Text.takeError();
    if (Error E = parseUnsymbolizedProfile(
            **Text, baseAddress(Binary.file(), Opts.Base), Names, Counts))
      return E;
    Counts.normalize();
  }
  return Result;
}

static Error addVTableLoads(const ProfiledBinary &Binary, AddressCounts &Counts,
                            const ConvertOptions &Opts) {
  if (Binary.usesProbes() || Counts.Contexts != AddressCounts::NoContexts)
    return makeError("Symbolizing vtables from data access profiles is not yet "
                     "supported for context-sensitive perf traces or when "
                     "pseudo-probe based mapping is enabled.",
                     "pass --ignore-stack-samples --use-dwarf-correlation");
  auto Dump = readFile(Opts.DataAccessDump);
  if (!Dump)
    return Dump.takeError();
  if (Error E =
          countVTableLoads(Binary, (*Dump)->getBuffer(), Opts.Counting.OnlyPid)
              .moveInto(Counts.VTables))
    return E;
  if (Counts.VTables.empty())
    reportWarning(Opts.DataAccessDump +
                  ": it has no load from a virtual table "
                  "of '" +
                  Binary.file().path() + "'");
  return Error::success();
}

/// Bursts may have reached a script, and not the program that it started. A
/// pipe cannot be read again for that program's timer samples.
static Expected<SampleCounts> countBestSamples(const ProfiledBinaries &Binaries,
                                               CountOptions Opts) {
  Expected<SampleCounts> Counts = countSamples(Binaries, Opts);
  if (!Counts || Counts->Account.Used ||
      !Counts->Account.Lost[SampleLoss::NoBranches] ||
      !all_of(Opts.Recordings,
              [](StringRef Path) { return sys::fs::is_regular_file(Path); }))
    return Counts;
  Opts.UseBranches = false;
  Opts.MappingLog = nullptr;
  return countSamples(Binaries, Opts);
}

Expected<SampleAccount> pgo::convertSamples(const ConvertOptions &Opts) {
  Expected<ProfiledBinaries> Binaries = openBinaries(Opts.Binaries);
  if (!Binaries)
    return Binaries.takeError();
  if (!Opts.SampleProfile.empty())
    return reprocessProfile(*Binaries, Opts);

  BumpPtrAllocator Memory;
  UniqueStringSaver Names(Memory);
  Expected<SampleCounts> Counts =
      Opts.UnsymbolizedProfiles.empty()
          ? countBestSamples(*Binaries, Opts.Counting)
          : readUnsymbolized(*Binaries->front(), Names, Opts);
  if (!Counts)
    return Counts.takeError();
  if (!Opts.DataAccessDump.empty())
    if (Error E = addVTableLoads(*Binaries->front(), Counts->Binaries[0], Opts))
      return E;
  Expected<SampleAccount> Account =
      writeProfile(*Binaries, std::move(*Counts), Opts);
  if (Opts.DisableFree)
    BuryPointer(new ProfiledBinaries(std::move(*Binaries)));
  return Account;
}
