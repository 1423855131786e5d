//===- UnsymbolizedProfileFuzzer.cpp - Fuzzes counts by address -----------===//
//
// With CONVERT_PROGRAM set to the binary that the corpus is of, the inputs are
// also converted to profiles.
//
//===----------------------------------------------------------------------===//

#include "ProfileGen/Conversion.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::pgo;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  BumpPtrAllocator Memory;
  UniqueStringSaver Names(Memory);
  SampleCounts Counts;
  AddressCounts &Own = Counts.Binaries.emplace_back();
  if (errorToBool(parseUnsymbolizedProfile(
          {toStringRef(ArrayRef(Data, Size)), "input"}, 0, Names, Own)))
    return 0;
  Own.normalize();
  printUnsymbolizedProfile(Own, 0, nulls());

  if (const char *Program = getenv("CONVERT_PROGRAM")) {
    static ProfiledBinaries Binaries = cantFail(openBinaries({{Program}}));
    ConvertOptions Opts;
    Opts.Binaries = {{Program}};
    Opts.Output = "/dev/null";
    consumeError(writeProfile(Binaries, std::move(Counts), Opts).takeError());
  }
  return 0;
}
