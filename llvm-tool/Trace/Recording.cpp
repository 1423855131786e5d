//===- Recording.cpp - The events and samples of a perf recording ---------===//

#include "Trace/Recording.h"
#include "llvm/Support/Process.h"
#include <sys/mman.h>
#include <thread>

using namespace llvm;
using namespace llvm::pgo;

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
