//===- GmonFuzzer.cpp - Fuzzes gmon files, from bytes to listing ----------===//
//
// With GMON_PROGRAM set to the binary that wrote the corpus, the inputs are
// also matched to it and listed.
//
//===----------------------------------------------------------------------===//

#include "Report/GprofListing.h"
#include "Trace/GmonReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::pgo;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  auto File =
      MemoryBuffer::getMemBuffer(toStringRef(ArrayRef(Data, Size)), "input",
                                 /*RequiresNullTerminator=*/false);
  const char *Program = getenv("GMON_PROGRAM");
  if (!expectedToOptional(readGmonFile(*File)) || !Program)
    return 0;
  if (auto Profile = expectedToOptional(loadGmonProfile(Program, File)))
    printGprofListing(*Profile, {}, nulls());
  return 0;
}
