//===- TripGuesses.cpp - The trip counts that a loop is likely to have ----===//

#include "Plugin/Values/TripGuesses.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace llvm::pgo;

/// Its operands are the fields of each guess in turn.
static constexpr StringLiteral Property = "llvm-pgo.trips";

SmallVector<TripGuess> pgo::getTripGuesses(const Loop &L) {
  SmallVector<TripGuess> Guesses;
  MDNode *Node = findOptionMDForLoop(&L, Property);
  auto At = [&](unsigned I) -> unsigned {
    return mdconst::extract<ConstantInt>(Node->getOperand(I))->getZExtValue();
  };
  for (unsigned I = 1; Node && I + 1 < Node->getNumOperands(); I += 2)
    Guesses.push_back({At(I), At(I + 1)});
  return Guesses;
}

void pgo::setTripGuesses(Loop &L, ArrayRef<TripGuess> Guesses) {
  LLVMContext &Context = L.getHeader()->getContext();
  SmallVector<Metadata *> Operands = {MDString::get(Context, Property)};
  for (auto [Trips, Percent] : Guesses)
    for (unsigned Field : {Trips, Percent})
      Operands.push_back(ConstantAsMetadata::get(
          ConstantInt::get(Type::getInt32Ty(Context), Field)));
  SmallVector<MDNode *, 1> Added;
  if (!Guesses.empty())
    Added.push_back(MDNode::get(Context, Operands));
  L.setLoopID(
      makePostTransformationMetadata(Context, L.getLoopID(), Property, Added));
}
