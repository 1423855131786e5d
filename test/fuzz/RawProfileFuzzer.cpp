//===- RawProfileFuzzer.cpp - Fuzzes the reader of raw profiles -----------===//

#include "ProfileData/CounterSums.h"
#include "ProfileData/RawProfile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::pgo;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  auto Aligned =
      MemoryBuffer::getMemBufferCopy(toStringRef(ArrayRef(Data, Size)));
  std::optional<RawProfile> Raw = RawProfile::parse(Aligned->getBuffer());
  WeightedFile File = {"input", 3};
  CounterSums Sums;
  if (!Raw || !Raw->addTo(Sums, File) || !Raw->addTo(Sums, File))
    return 0;
  bool Overflowed = false;
  for (FunctionSum *Function : Sums.sorted())
    Function->takeRecord(Overflowed);
  return 0;
}
