//===- Heap.cpp - A heap for large profiles -------------------------------===//

#include "Support/Heap.h"
#include "llvm/Support/Alignment.h"
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

using namespace llvm;

// glibc does this itself only if an environment variable says so. Here the heap
// grows once, by a block that is never touched, and keeps that size.
void pgo::useHugePages() {
  constexpr size_t Size = 1 << 30, HugePage = 2 << 20;
  // Under a limit, input files may need the address space.
  for (auto Resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit Limit;
        getrlimit(Resource, &Limit) || Limit.rlim_cur != RLIM_INFINITY)
      return;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  char *Block = static_cast<char *>(malloc(Size + HugePage));
  if (Block)
    madvise(Block + offsetToAlignedAddr(Block, Align(HugePage)), Size,
            MADV_HUGEPAGE);
  free(Block);
}
