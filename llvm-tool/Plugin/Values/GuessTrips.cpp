//===- GuessTrips.cpp - Reading the trip counts of loops ------------------===//
//
// Looks up what CountTrips.cpp has counted. Where a loop nearly always ran the
// same few times, that becomes a guess, for VersionLoops.cpp to act on once the
// loop has its final form.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "Plugin/Values/LoopKeys.h"
#include "Plugin/Values/TripGuesses.h"
#include "Runtime/CounterFile.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::pgo;

static cl::opt<std::string>
    ProfilePath("llvm-pgo-profile", cl::value_desc("file"),
                cl::desc("The counter profile, for the trip counts in it"));

/// How often the loop ended after each number of repeats.
static SmallVector<InstrProfValueData> readRepeats(uint64_t Key) {
  // Clang reads the same file, and says what is wrong with it.
  static const auto Reader = expectedToOptional(
      IndexedInstrProfReader::create(ProfilePath, *vfs::getRealFileSystem()));
  if (!Reader)
    return {};
  auto Record = expectedToOptional((*Reader)->getInstrProfRecord(
      (COUNTER_LOOP_PREFIX + Twine(Key)).str(), COUNTER_LOOP_HASH));
  if (!Record || Record->getNumValueSites(IPVK_MemOPSize) != 1)
    return {};
  return to_vector(Record->getValueArrayForSite(IPVK_MemOPSize, 0));
}

static SmallVector<TripGuess> guess(uint64_t Key, bool TestsLast) {
  // To have been entered less often shows nothing.
  constexpr double MinEntries = 64;
  constexpr unsigned MinShare = 10, NearlyAll = 90, Most = 50;
  SmallVector<InstrProfValueData> Repeats = readRepeats(Key);
  double Entries = 0;
  for (auto [Value, Count] : Repeats)
    Entries += Count;
  if (Entries < MinEntries)
    return {};
  stable_sort(Repeats, [](auto A, auto B) { return A.Count > B.Count; });

  SmallVector<TripGuess> Widths;
  unsigned Share = 0;
  for (auto [Value, Count] : Repeats) {
    // The last counter stands for many numbers.
    uint64_t Trips = Value + TestsLast;
    if (Trips < 2 || Trips >= CounterFileLoopCounters - 1)
      continue;
    TripGuess Guess = {unsigned(Trips), unsigned(100.0 * Count / Entries)};
    if (Guess.Percent >= NearlyAll)
      return {Guess};
    // Code for blocks of pixels or samples has a few widths, each of which
    // fills a vector. That is unlikely to be chance.
    if (Guess.Percent >= MinShare && Guess.Trips >= 4 &&
        isPowerOf2_32(Guess.Trips)) {
      Widths.push_back(Guess);
      Share += Guess.Percent;
    }
  }
  if (Share < Most)
    return {};
  return Widths;
}

/// Reading the profile splits the back edge of a loop that tests last, and code
/// sinks into the new block. Rotation would then take the first trip out of the
/// loop. This moves that code back, and returns whether it could.
static bool emptySplitLatch(const Loop &L) {
  BasicBlock *Latch = L.getLoopLatch();
  BasicBlock *Exiting = Latch ? Latch->getSinglePredecessor() : nullptr;
  if (!Exiting || !all_of(drop_end(*Latch), [](const Instruction &I) {
        return isSafeToSpeculativelyExecute(&I);
      }))
    return false;
  hoistAllInstructionsInto(Exiting, Exiting->getTerminator(), Latch);
  return true;
}

PreservedAnalyses pgo::guessTrips(Function &F, FunctionAnalysisManager &FAM) {
  if (ProfilePath.empty())
    return PreservedAnalyses::all();
  if (!F.getParent()->getProfileSummary(/*IsCS=*/false)) {
    putLoopKeys(F, FAM);
    return PreservedAnalyses::all();
  }
  bool Changed = false;
  for (auto [L, Key, TestsLast] : takeLoopKeys(F, FAM)) {
    // A function that has changed since training has lost its counts.
    if (!mayOptimize(F))
      break;
    SmallVector<TripGuess> Guesses = guess(Key, TestsLast);
    if (Guesses.empty() ||
        (TestsLast && !L->isRotatedForm() && !emptySplitLatch(*L)))
      continue;
    Changed = true;
    setTripGuesses(*L, Guesses);
    for (auto [Trips, Percent] : Guesses)
      F.getContext().diagnose(
          OptimizationRemark("guess-trips", "Guessed", L->getStartLoc(),
                             L->getHeader())
          << "loop ran " << ore::NV("Trips", Trips) << " times in "
          << ore::NV("Percent", Percent) << "% of training in "
          << ore::NV("Function", &F));
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
