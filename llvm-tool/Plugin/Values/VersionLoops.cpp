//===- VersionLoops.cpp - Straight code for a loop's usual trip count -----===//
//
// A short loop with a variable bound seldom gets as far as its vectors, and
// spends much of its time on the loop itself. Where GuessTrips.cpp expects a
// certain trip count, this tests for it and runs a fully unrolled copy, which
// the SLP vectorizer can take:
//
//   if (Width == 8)  for (Y ...) { body(0); ... body(7); }
//   else             for (Y ...) for (X = 0; X < Width; ++X) body(X);
//
// The test goes outside the small loops around it in which the count does not
// change. Any other count costs that test, and runs the original loop.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Copying.h"
#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "Plugin/Values/LoopCopy.h"
#include "Plugin/Values/TripGuesses.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/LoopVersioning.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace llvm::pgo;

/// In instructions. The loop's own share of a larger body is not worth saving.
static constexpr unsigned MaxBody = 24, MaxNest = 128;
/// In percent. Other input may need the original, so it never looks unused.
static constexpr unsigned MaxCertainty = 97;

namespace {
/// Puts a nest in the form that loop transformations need, with fresh analyses.
struct Nest {
  Nest(BasicBlock *Header, FunctionAnalysisManager &FAM)
      : F(*Header->getParent()), FAM(FAM),
        Loops(FAM.getResult<LoopAnalysis>(F)),
        Tree(FAM.getResult<DominatorTreeAnalysis>(F)),
        SE(FAM.getResult<ScalarEvolutionAnalysis>(F)),
        Inner(*Loops.getLoopFor(Header)) {
    simplifyLoop(Inner.getOutermostLoop(), &Tree, &Loops, &SE, nullptr, nullptr,
                 /*PreserveLCSSA=*/false);
    formLCSSARecursively(*Inner.getOutermostLoop(), Tree, &Loops, &SE);
  }
  ~Nest() { FAM.invalidate(F, PreservedAnalyses::none()); }

  const LoopAccessInfo &accesses() {
    return FAM.getResult<LoopAccessAnalysis>(F).getInfo(Inner);
  }

  Function &F;
  FunctionAnalysisManager &FAM;
  LoopInfo &Loops;
  DominatorTree &Tree;
  ScalarEvolution &SE;
  Loop &Inner;
};
} // namespace

/// Whether \p L has no call and at most \p MaxSize instructions, and may be
/// copied.
static bool isSmall(const Loop &L, unsigned MaxSize) {
  unsigned Size = 0;
  for (BasicBlock *Block : L.blocks()) {
    if (Block->hasAddressTaken() || Block->isEHPad())
      return false;
    for (Instruction &I : *Block) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (++Size > MaxSize || I.getType()->isTokenTy() || !isCopyable(I) ||
          (Call && (!isa<IntrinsicInst>(Call) || Call->isConvergent())))
        return false;
    }
  }
  return L.isSafeToClone();
}

static bool canUnroll(const Loop &L, ScalarEvolution &SE) {
  return L.isInnermost() && L.isRotatedForm() && L.getExitingBlock() &&
         isa<BranchInst>(L.getLoopLatch()->getTerminator()) &&
         hasUnrollTransformation(&L) == TM_Unspecified &&
         !(hasVectorizeTransformation(&L) & (TM_Enable | TM_Force)) &&
         isSmall(L, MaxBody) &&
         !isa<SCEVCouldNotCompute, SCEVConstant>(SE.getBackedgeTakenCount(&L));
}

/// The outermost small loop ahead of which \p Repeats is known, if any.
static Loop *findScope(Nest &N, const SCEV *Repeats, SCEVExpander &Expander) {
  Loop *Scope = nullptr;
  for (Loop *L = &N.Inner;
       L && L->isLoopSimplifyForm() && isSmall(*L, MaxNest) &&
       Expander.isSafeToExpandAt(Repeats,
                                 L->getLoopPreheader()->getTerminator());
       L = L->getParentLoop())
    Scope = L;
  return Scope;
}

/// The variable that gives the loop \p Trips trips by having that value, if
/// there is one. It is often a stride too.
static Value *findBound(const SCEV *Repeats, unsigned Trips,
                        ScalarEvolution &SE) {
  Value *Bound = nullptr;
  SCEVExprContains(Repeats, [&](const SCEV *Part) {
    if (const auto *Unknown = dyn_cast<SCEVUnknown>(Part))
      Bound = Unknown->getValue();
    return Bound != nullptr;
  });
  if (!Bound || !Bound->getType()->isIntegerTy() ||
      !isUIntN(Bound->getType()->getIntegerBitWidth(), Trips))
    return nullptr;
  ValueToSCEVMapTy Map = {{Bound, SE.getConstant(Bound->getType(), Trips)}};
  return SCEVParameterRewriter::rewrite(Repeats, SE, Map) ==
                 SE.getConstant(Repeats->getType(), Trips - 1)
             ? Bound
             : nullptr;
}

/// Returns the header of the inner loop's copy, or null if it makes none.
static BasicBlock *addVersion(Nest N, TripGuess Guess) {
  const SCEV *Repeats = N.SE.getBackedgeTakenCount(&N.Inner);
  if (isa<SCEVCouldNotCompute>(Repeats) ||
      N.SE.getUnsignedRangeMax(Repeats).ult(Guess.Trips - 1))
    return nullptr;
  SCEVExpander Expander(N.SE, "repeats");
  Loop *Scope = findScope(N, Repeats, Expander);
  if (!Scope)
    return nullptr;

  IRBuilder<> Builder(Scope->getLoopPreheader()->getTerminator());
  Value *Bound = findBound(Repeats, Guess.Trips, N.SE);
  Value *Tested = Bound ? Bound
                        : Expander.expandCodeFor(Repeats, Repeats->getType(),
                                                 Builder.GetInsertPoint());
  Expander.clear();
  Constant *Expected =
      ConstantInt::get(Tested->getType(), Guess.Trips - !Bound);
  ValueToValueMapTy Map;
  Loop *Copy = copyLoopIf(*Scope, Builder.CreateICmpEQ(Tested, Expected),
                          Guess.Percent, Map, N.Loops, N.Tree);
  if (Bound)
    propagateInto(*Copy, Bound, Expected);
  // Its other loops are worth a guess only in the copy.
  for (Loop *L : Scope->getLoopsInPreorder())
    setTripGuesses(*L, {});
  // Training says nothing of the counts that are left to the original.
  N.Inner.getLoopLatch()->getTerminator()->setMetadata(LLVMContext::MD_prof,
                                                       nullptr);
  auto *Header = cast<BasicBlock>(Map[N.Inner.getHeader()]);
  Loop &Inner = *N.Loops.getLoopFor(Header);
  setTripGuesses(Inner, {});
  setTripCount(Inner, Guess.Trips);
  return Header;
}

/// Whether the loop can still be vectorized once it is unrolled, after a few
/// tests of addresses at most.
static bool isStraight(Nest &N) {
  constexpr unsigned MaxChecks = 3;
  const LoopAccessInfo &Accesses = N.accesses();
  // A predicate would be a blind guess, such as that a stride is 1.
  return N.Inner.getNumBlocks() == 1 && Accesses.canVectorizeMemory() &&
         Accesses.getNumRuntimePointerChecks() <= MaxChecks &&
         Accesses.getPSE().getPredicate().isAlwaysTrue();
}

/// The loop vectorizer copes with more, but only in a loop that is long enough.
static bool isBetterRolled(Nest N, unsigned Trips) {
  constexpr unsigned MinVectorizedTrips = 16;
  return Trips >= MinVectorizedTrips && N.accesses().canVectorizeMemory() &&
         !isStraight(N);
}

/// Straight code is vectorized only where its stores are known to miss its
/// loads. This tests for that, and leaves a loop for when they overlap.
static void separateAccesses(Nest &N) {
  const LoopAccessInfo &Accesses = N.accesses();
  if (!isStraight(N) || !Accesses.getNumRuntimePointerChecks())
    return;
  BasicBlock *Guard = N.Inner.getLoopPreheader();
  LoopVersioning Versions(Accesses,
                          Accesses.getRuntimePointerChecking()->getChecks(),
                          &N.Inner, &N.Loops, &N.Tree, &N.SE);
  Versions.versionLoop();
  Versions.annotateLoopWithNoAlias();
  // Unrolled too, it would be merged with the other again.
  Versions.getNonVersionedLoop()->setLoopAlreadyUnrolled();
  Guard->getTerminator()->setMetadata(
      LLVMContext::MD_prof,
      MDBuilder(N.F.getContext())
          .createBranchWeights(100 - MaxCertainty, MaxCertainty));
}

static void unroll(Nest N, unsigned Trips) {
  if (Trips == 4 || Trips >= 8)
    separateAccesses(N);
  UnrollLoopOptions Options = {};
  Options.Count = Trips;
  UnrollLoop(&N.Inner, Options, &N.Loops, &N.SE, &N.Tree,
             &N.FAM.getResult<AssumptionAnalysis>(N.F),
             &N.FAM.getResult<TargetIRAnalysis>(N.F), /*ORE=*/nullptr,
             /*PreserveLCSSA=*/true);
}

static void version(Loop &L, FunctionAnalysisManager &FAM) {
  BasicBlock *Header = L.getHeader();
  Function &F = *Header->getParent();
  DebugLoc Position = L.getStartLoc();
  unsigned Peeled = getIntLoopAttribute(&L, "llvm.loop.peeled.count");
  unsigned Left = 100;
  for (auto [Trips, Percent] : getTripGuesses(L)) {
    if (Trips < Peeled + 2 || isBetterRolled(Nest(Header, FAM), Trips - Peeled))
      continue;
    TripGuess Guess = {Trips - Peeled,
                       std::min(100 * Percent / Left, MaxCertainty)};
    BasicBlock *Copy = addVersion(Nest(Header, FAM), Guess);
    if (!Copy)
      continue;
    unroll(Nest(Copy, FAM), Guess.Trips);
    Left -= Percent;
    F.getContext().diagnose(
        OptimizationRemark("version-loops", "Versioned", Position, Header)
        << "loop unrolled for " << ore::NV("Trips", Trips) << " trips in "
        << ore::NV("Function", &F));
  }
  setTripGuesses(*FAM.getResult<LoopAnalysis>(F).getLoopFor(Header), {});
}

/// A loop of \p F that has guesses and is worth them, if any is left.
static Loop *findCandidate(Function &F, ProfileSummaryInfo &PSI,
                           FunctionAnalysisManager &FAM) {
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (!getTripGuesses(*L).empty() &&
        PSI.isHotBlock(L->getHeader(),
                       &FAM.getResult<BlockFrequencyAnalysis>(F)) &&
        canUnroll(*L, FAM.getResult<ScalarEvolutionAnalysis>(F)))
      return L;
  return nullptr;
}

PreservedAnalyses pgo::versionLoops(Module &M, ModuleAnalysisManager &MAM) {
  auto &PSI = MAM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M) {
    if (!mayOptimize(F) || isSanitized(F))
      continue;
    while (Loop *L = findCandidate(F, PSI, FAM)) {
      version(*L, FAM);
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
