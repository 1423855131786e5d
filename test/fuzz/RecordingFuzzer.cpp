//===- RecordingFuzzer.cpp - Fuzzes perf.data and perf script text --------===//
//
// With CONVERT_PROGRAM set to the binary that the corpus was recorded from, the
// inputs are also converted to profiles.
//
//===----------------------------------------------------------------------===//

#include "ProfileGen/Conversion.h"
#include "Trace/PerfScriptLines.h"
#include "Trace/RecordingFile.h"
#include "llvm/ADT/StringExtras.h"
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

static void convert(const char *Program, StringRef Bytes) {
  static ProfiledBinaries Binaries = cantFail(openBinaries({{Program}}));
  static int File = memfd_create("recording", 0);
  if (ftruncate(File, 0) || pwrite(File, Bytes.data(), Bytes.size(), 0) < 0)
    abort();
  ConvertOptions Opts;
  Opts.Binaries = {{Program}};
  Opts.Counting.Recordings = {"/proc/self/fd/" + std::to_string(File)};
  Opts.Counting.UseStacks = Bytes.size() % 3;
  Opts.Counting.Threads = 1;
  Opts.Output = "/dev/null";
  if (auto Counts = expectedToOptional(countSamples(Binaries, Opts.Counting))) {
    Counts->Mismatch.clear();
    consumeError(writeProfile(Binaries, std::move(*Counts), Opts).takeError());
  }
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  StringRef Bytes = toStringRef(ArrayRef(Data, Size));
  parseDataAccess(Bytes);
  // In the fuzzer's own buffer, a read past the end is seen.
  auto Input = expectedToOptional(openRecording(MemoryBuffer::getMemBuffer(
      Bytes, "input", /*RequiresNullTerminator=*/false)));
  if (!Input)
    return 0;
  (*Input)->forEachSample(1, [](unsigned, const Sample &S) {
    [[maybe_unused]] volatile uint64_t Last =
        (S.Stack.empty() ? 0 : uint64_t(S.Stack.back())) +
        (S.Branches.empty() ? 0 : uint64_t(S.Branches.back().Flags));
  });
  if (const char *Program = getenv("CONVERT_PROGRAM"))
    convert(Program, Bytes);
  return 0;
}
