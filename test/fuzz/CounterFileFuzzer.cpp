//===- CounterFileFuzzer.cpp - Fuzzing the reader of counter files --------===//

#include "ProfileData/CounterFiles.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::pgo;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  auto Aligned = MemoryBuffer::getMemBufferCopy(StringRef(Data, Size));
  auto Ignore = [](const NamedInstrProfRecord &) {};
  consumeError(readCounterFile(*Aligned, Ignore).takeError());
  return 0;
}
