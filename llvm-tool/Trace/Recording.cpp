//===- Recording.cpp - The events and samples of a perf recording ---------===//

#include "Trace/Recording.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

/// A pipe cannot be read twice, and may hold more than fits in memory.
static Expected<std::unique_ptr<MemoryBuffer>> spool(StringRef Path) {
  int FD;
  SmallString<128> Copy;
  std::error_code EC = sys::fs::createTemporaryFile("recording", "", FD, Copy);
  if (EC)
    return makeFileError(Path, "cannot make a temporary copy: " + EC.message(),
                         "set TMPDIR to a directory that can be written");
  unlink(Copy.c_str());
  scope_exit Close([&] { close(FD); });
  EC = sys::fs::copy_file(Path == "-" ? "/dev/stdin" : Path, FD);
  if (EC)
    return makeFileError(Path, "cannot make a temporary copy: " + EC.message());
  return errorOrToExpected(MemoryBuffer::getOpenFile(
      FD, Path, -1, /*RequiresNullTerminator=*/false));
}

Expected<std::unique_ptr<Recording>> Recording::open(StringRef Path,
                                                     unsigned Threads) {
  sys::fs::file_type Type = sys::fs::get_file_type(Path);
  if (Type == sys::fs::file_type::directory_file)
    return makeFileError(Path, "it is a directory",
                         "name each recording; if perf made the directory, "
                         "record without --threads");
  auto Contents = Path == "-" || Type == sys::fs::file_type::fifo_file
                      ? spool(Path)
                      : readFile(Path);
  if (!Contents)
    return Contents.takeError();
  return open(std::move(*Contents), Threads);
}

Expected<std::unique_ptr<Recording>>
Recording::open(std::unique_ptr<MemoryBuffer> Contents, unsigned Threads) {
  StringRef Data = Contents->getBuffer();
  if (Data.starts_with("PERFILE2"))
    return openPerfData(std::move(Contents));
  StringRef Path = Contents->getBufferIdentifier();
  if (Data.starts_with("2ELIFREP"))
    return makeFileError(Path, "it was recorded on a big-endian machine");
  if (Data.take_front(4096).contains('\0'))
    return makeFileError(Path, "it is neither perf.data nor text",
                         "pass what 'perf record' or 'llvm-pgo record' wrote, "
                         "unpacked, or what 'perf script' printed");
  if (StringRef Start = Data.take_front(1 << 20);
      !Start.contains('\n') && Start.rtrim().contains('\r'))
    return makeFileError(Path, "its lines end in a carriage return alone",
                         "convert them to line feeds");
  return openPerfScript(std::move(Contents), Threads);
}

void Recording::release(StringRef Part) const {
  if (Contents->getBufferKind() != MemoryBuffer::MemoryBuffer_MMap)
    return;
  auto Drop = [&](uint64_t Begin, uint64_t Size) {
    uint64_t Slack = Begin % sys::Process::getPageSizeEstimate();
    madvise(const_cast<char *>(Contents->getBufferStart()) + Begin - Slack,
            Size + Slack, MADV_DONTNEED);
  };
  uint64_t Offset = Part.data() - Contents->getBufferStart();
  Drop(Offset, Part.size());
  // A fault maps up to a huge page around it, and so brings back some of what a
  // neighboring block released.
  constexpr uint64_t Lag = 4 * BlockSize;
  if (Offset >= Lag)
    Drop(Offset - Lag, Part.size());
}

void Recording::runJobs(size_t Count, unsigned Threads,
                        function_ref<void(unsigned, size_t)> Work) {
  std::atomic<size_t> Next = 0;
  auto Run = [&](unsigned Thread) {
    for (size_t Job = Next++; Job < Count; Job = Next++)
      Work(Thread, Job);
  };
  std::vector<std::thread> Others;
  for (unsigned Thread = 1; Thread < std::min<size_t>(Threads, Count); ++Thread)
    Others.emplace_back(Run, Thread);
  Run(0);
  for (std::thread &Other : Others)
    Other.join();
}
