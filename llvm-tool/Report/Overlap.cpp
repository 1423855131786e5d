//===- Overlap.cpp - How alike two profiles are, as text ------------------===//

#include "Report/Overlap.h"
#include "Analysis/SampleOverlap.h"
#include "ProfileData/ProfileFiles.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormattedStream.h"
#include <deque>

using namespace llvm;
using namespace llvm::pgo;

/// Gives the records to compare to \p Take, and sums them into \p Total.
static Error readRecords(StringRef Path, bool ContextSensitive,
                         function_ref<void(NamedInstrProfRecord &)> Take,
                         CountSumOrPercent &Total) {
  auto Reader = openInstrProfile(Path);
  if (!Reader)
    return Reader.takeError();
  for (NamedInstrProfRecord &Record : **Reader) {
    if ((*Reader)->isIRLevelProfile() &&
        NamedInstrProfRecord::hasCSFlagInHash(Record.Hash) != ContextSensitive)
      continue;
    Record.accumulateCounts(Total);
    Take(Record);
  }
  if (Error E = (*Reader)->getError())
    return makeInstrProfileError(Path, std::move(E));
  return Error::success();
}

Error pgo::printInstrOverlap(const OverlapOptions &Opts, raw_fd_ostream &OS) {
  OverlapStats Program;
  Program.BaseFilename = &Opts.Base;
  Program.TestFilename = &Opts.Test;
  Program.Valid = true;

  // Freeing it would take a quarter of the time, just before the process exits.
  InstrProfWriter &Base = *new InstrProfWriter;
  BuryPointer(&Base);
  auto AddToBase = [&](NamedInstrProfRecord &Record) {
    Base.addRecord(std::move(Record), consumeError);
  };
  BumpPtrAllocator Names;
  std::deque<NamedInstrProfRecord> Test;
  auto AddToTest = [&](NamedInstrProfRecord &Record) {
    Record.Name = Record.Name.copy(Names);
    Test.push_back(std::move(Record));
  };
  if (Error E = readRecords(Opts.Base, Opts.ContextSensitive, AddToBase,
                            Program.Base))
    return E;
  if (Error E = readRecords(Opts.Test, Opts.ContextSensitive, AddToTest,
                            Program.Test))
    return E;
  if (!Program.Base.CountSum || !Program.Test.CountSum) {
    OS << "Sum of edge counts for profile "
       << (Program.Base.CountSum ? Opts.Test : Opts.Base) << " is 0.\n";
    return Error::success();
  }

  OverlapFuncFilters Filter = {Opts.Cutoff, Opts.Function};
  for (NamedInstrProfRecord &Record : Test) {
    OverlapStats Function(OverlapStats::FunctionLevel);
    Function.setFuncInfo(Record.Name, Record.Hash);
    Base.overlapRecord(std::move(Record), Program, Function, Filter);
    Function.dump(OS);
  }
  Program.dump(OS);
  return Error::success();
}

static auto percent(double Share, int Decimals) {
  return format("%.*f%%", Decimals, Share * 100);
}

static void printShared(StringRef Title, StringRef Things,
                        const SharedCount &Count, raw_ostream &OS) {
  OS << "  " << Title
     << " overlap: " << percent(share(Count.Both, Count.either()), 3)
     << "\n    overlap " << Things << ": " << Count.Both << "\n    " << Things
     << " unique in base profile: " << Count.BaseOnly << "\n    " << Things
     << " unique in test profile: " << Count.TestOnly << '\n';
}

static void printDetails(const SampleOverlap &Program,
                         const OverlapOptions &Opts, raw_ostream &Out) {
  auto Chosen =
      make_filter_range(Program.Details, [&](const FunctionComparison &F) {
        bool Named =
            !Opts.Function.empty() && StringRef(F.Name).contains(Opts.Function);
        return F.TestPeak >= Opts.Cutoff ||
               (F.InBase && (Named || F.Similarity < Opts.SimilarityCutoff));
      });
  if (Chosen.empty())
    return;
  formatted_raw_ostream OS(Out);
  OS << "Function-level details:\n"
        "Base weight    Test weight    Similarity   Overlap   Base unique   "
        "Test unique   Base samples   Test samples   Function name\n";
  for (const FunctionComparison &F : Chosen) {
    OS << percent(share(F.Base, Program.Base), 2);
    OS.PadToColumn(15) << percent(share(F.Test, Program.Test), 2);
    OS.PadToColumn(30) << percent(F.Similarity, 2);
    OS.PadToColumn(43) << percent(share(F.Smaller, F.Larger), 2);
    OS.PadToColumn(53) << percent(share(F.BaseOnly, F.Base), 2);
    OS.PadToColumn(67) << percent(share(F.TestOnly, F.Test), 2);
    OS.PadToColumn(81) << F.Base;
    OS.PadToColumn(96) << F.Test;
    OS.PadToColumn(111) << F.Name << '\n';
  }
}

Error pgo::printSampleOverlap(const OverlapOptions &Opts, raw_ostream &OS) {
  Expected<SampleOverlap> Compared =
      compareSampleProfiles(Opts.Base, Opts.Test);
  if (!Compared)
    return Compared.takeError();
  const SampleOverlap &P = *Compared;
  if (!P.Base)
    OS << "Sum of sample counts for profile " << Opts.Base << " is 0.\n";
  if (!P.Test)
    OS << "Sum of sample counts for profile " << Opts.Test << " is 0.\n";
  if (!P.Base || !P.Test)
    return Error::success();

  OS << "Profile overlap information for base_profile: " << Opts.Base
     << " and test_profile: " << Opts.Test << "\nProgram level:"
     << "\n  Whole program profile similarity: " << percent(P.Similarity, 3)
     << "\n  Whole program sample overlap: "
     << percent(share(P.Smaller, P.Larger), 3)
     << "\n    percentage of samples unique in base profile: "
     << percent(share(P.BaseOnly, P.Base), 3)
     << "\n    percentage of samples unique in test profile: "
     << percent(share(P.TestOnly, P.Test), 3)
     << "\n    total samples in base profile: " << P.Base
     << "\n    total samples in test profile: " << P.Test << '\n';
  printShared("Function", "functions", P.Functions, OS);
  printShared("Hot-function", "hot functions", P.HotFunctions, OS);
  printShared("Hot-block", "hot blocks", P.HotLines, OS);
  printDetails(P, Opts, OS);
  return Error::success();
}
