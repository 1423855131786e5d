//===- Sizes.cpp - How many bytes a call of the library handles -----------===//

#include "Plugin/Library/Sizes.h"
#include "llvm/ProfileData/InstrProf.h"

using namespace llvm;
using namespace llvm::pgo;

/// The share below which sizes get no code of their own.
static constexpr uint32_t Rare = 10;

Sizes::Sizes(const CallBase &Call, uint64_t Most) : Limit(Most) {
  uint64_t Total = 0;
  auto Listed =
      getValueProfDataFromInst(Call, IPVK_MemOPSize, UINT32_MAX, Total);
  double Unlisted = 1;
  // Above 8, a value stands for all sizes up to the next power of two.
  for (auto [Size, Count] : Listed) {
    double Share = static_cast<double>(Count) / std::max<uint64_t>(Total, 1);
    Shares[std::min(Size, Large)] += Share;
    Unlisted -= Share;
  }
  constexpr std::pair<uint64_t, double> Guesses[] = {
      {1, 0.3}, {4, 0.25}, {8, 0.25}, {17, 0.05}, {33, 0.05}, {Large, 0.1}};
  for (auto [Size, Share] : Guesses)
    Shares[Size] += std::max(Unlisted, 0.0) * Share;
  while (Limit > 16 && share(Limit / 2 + 1, Limit) < Rare)
    Limit /= 2;
}

uint32_t Sizes::share(uint64_t Low, uint64_t High) const {
  return 100 * sum_of(ArrayRef(Shares).slice(Low, High + 1 - Low));
}

void Sizes::cover(FastPath &B, Value *Size, Handler Handle) const {
  B.require(B.CreateICmpULE(Size, B.getInt64(Limit)),
            {share(0, Limit) + 1, share(Limit + 1, Large) + 1});
  uint64_t High = Limit;
  auto From = [&](uint64_t Low, function_ref<void()> Then) {
    if (Low > High)
      return;
    B.when(B.CreateICmpUGE(Size, B.getInt64(Low)),
           {share(Low, High) + 1, share(0, Low - 1) + 1}, Then);
    High = Low - 1;
  };
  auto Last = [&](uint64_t Bytes) {
    return B.CreateSub(Size, B.getInt64(Bytes));
  };
  Value *First = B.getInt64(0);
  From(33, [&] { Handle(16, {First, B.getInt64(16), Last(32), Last(16)}); });
  From(17, [&] { Handle(16, {First, Last(16)}); });
  if (share(4, 7) < Rare && share(8, 16) >= Rare)
    From(8, [&] { Handle(8, {First, Last(8)}); });
  // Four words cover all sizes up to 16, with no branch to mispredict. From 8
  // on, the inner two are 4 bytes from either end.
  From(4, [&] {
    Value *Inner =
        B.CreateLShr(B.CreateAnd(B.CreateAdd(Size, B.getInt64(8)), 16), 2);
    Value *Outer = Last(4);
    Handle(4, {First, Inner, B.CreateSub(Outer, Inner), Outer});
  });
  From(1, [&] { Handle(1, {First, B.CreateLShr(Size, 1), Last(1)}); });
}
