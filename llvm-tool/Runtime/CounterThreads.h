//===- CounterThreads.h - Giving each busy thread a block of counters -----===//
//
// An atomic update costs many times a plain one, and far more when threads
// contend. So a thread that has counted for a while takes a block of the file
// for itself, and adds to it with plain instructions. Until then, and if no
// block is left, it adds to the shared counters atomically.
//
// A thread is known by its thread pointer. A thread-local variable would not
// do: a library has to call the dynamic loader for one, or use up its small
// reserve. A new thread that gets an old one's stack gets its block as well.
// The table of threads is wiped by fork, so a child needs no handler and no
// system call to let go of its parent's blocks.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_COUNTERTHREADS_H
#define LLVM_PGO_RUNTIME_COUNTERTHREADS_H

#include "CounterFile.h"
#include "CounterHooks.h"
#include "CounterSystem.h"

#define THREAD_BITS 9
#define THREAD_MULTIPLIER 0x61c88647

enum {
  MaxThreads = 1 << THREAD_BITS,
  MaxThreadProbes = 16,
  /// A block is worth its page faults after this many atomic updates.
  UpdatesPerClaim = 4096,
  RecentBits = 12
};

struct Thread {
  uintptr_t Pointer;
  /// From a counter in the section to that in the thread's block, or 0.
  intptr_t Bias;
};

struct Threads {
  /// The first thread to have got a block, which instrumented code looks for.
  struct Thread First;
  struct Thread All[MaxThreads];
  uint32_t Updates[MaxThreads];
  /// Set once a module that resets has a file for this very process.
  int IsSameProcess;
  /// Seeds the hashes below; odd once a thread has a block.
  uint64_t Seed;
  /// Recent hot values: each is a hash of a value and its site, plus how far
  /// the value's place lies past the counters. The difference tells a hit.
  uint64_t Recent[1 << RecentBits];
};

/// Returns an empty table, or null. \p IsWiped tells whether fork empties it.
static inline struct Threads *createThreads(int *IsWiped) {
  struct Threads *T = allocate(sizeof(*T));
  // An emulator may accept any advice, and follow none.
  *IsWiped = T && !SYSTEM_CALL(SysMadvise, T, sizeof(*T), MADV_WIPEONFORK) &&
             SYSTEM_CALL(SysMadvise, T, sizeof(*T), -1);
  return T;
}

static inline uintptr_t threadPointer(void) {
  uintptr_t Pointer;
#ifdef __x86_64__
  __asm__ volatile("movq %%fs:0, %0" : "=r"(Pointer));
#else
  __asm__ volatile("mrs %0, tpidr_el0" : "=r"(Pointer));
#endif
  return Pointer;
}

/// There is none without a C library, and on x86-64 to read it then faults.
static inline int hasThreadPointer(void) {
#ifdef __x86_64__
  uintptr_t Base = 0;
  SYSTEM_CALL(SysArchPrctl, ARCH_GET_FS, &Base);
  return Base && threadPointer() == Base;
#else
  return threadPointer() != 0;
#endif
}

static inline uint32_t homeOf(uintptr_t Pointer) {
  return (uint32_t)Pointer * THREAD_MULTIPLIER >> (32 - THREAD_BITS);
}

/// Finds or adds the calling thread. Returns null if there is no room.
static inline struct Thread *findThread(struct Threads *T) {
  uintptr_t Pointer = threadPointer();
  for (uint32_t I = 0; Pointer && I != MaxThreadProbes; ++I) {
    struct Thread *Entry = T->All + (homeOf(Pointer) + I) % MaxThreads;
    uintptr_t Held = __atomic_load_n(&Entry->Pointer, __ATOMIC_RELAXED);
    if (Held == Pointer || (!Held && __atomic_compare_exchange_n(
                                         &Entry->Pointer, &Held, Pointer, 0,
                                         __ATOMIC_RELAXED, __ATOMIC_RELAXED)))
      return Entry;
  }
  return NULL;
}

/// The bias of the calling thread if it is where one looks first, or else 0.
static inline intptr_t guessBias(const struct Threads *T) {
  uintptr_t Pointer = threadPointer();
  if (__builtin_expect(T->First.Pointer == Pointer, 1))
    return T->First.Bias;
  const struct Thread *Entry = T->All + homeOf(Pointer);
  return Entry->Pointer == Pointer ? Entry->Bias : 0;
}

static inline uint64_t hashOfValue(const struct Threads *T, uint64_t Value,
                                   const void *Function, uint32_t Site) {
  uint64_t Seed = __atomic_load_n(&T->Seed, __ATOMIC_RELAXED);
  return ((((uintptr_t)Function << 16) + Site) * Seed + Value) * Seed;
}

static inline void forgetValues(struct Threads *T) {
  __atomic_store_n(&T->Seed, mix(T->Seed, 1) | 1, __ATOMIC_RELAXED);
}

/// The blocks of a file, as seen from a module's section of counters.
struct Blocks {
  struct CounterFileHeader *Header;
  intptr_t FirstBias, Size;
};

static inline int takeBlock(struct Blocks B, uint32_t Block) {
  uint8_t *IsTaken = B.Header->IsBlockTaken + Block;
  if (__atomic_load_n(IsTaken, __ATOMIC_RELAXED) ||
      __atomic_exchange_n(IsTaken, 1, __ATOMIC_ACQUIRE))
    return 0;
  __atomic_fetch_max(&B.Header->UsedBlocks, Block + 1, __ATOMIC_RELAXED);
  return 1;
}

static inline uint32_t blockOf(struct Blocks B, const struct Thread *Entry) {
  return (Entry->Bias - B.FirstBias) / B.Size;
}

/// Returns the bias of the calling thread, or 0 if it must count atomically.
static inline intptr_t findBias(struct Threads *T, struct Blocks B) {
  struct Thread *Entry = findThread(T);
  if (!Entry || Entry->Bias || ++T->Updates[Entry - T->All] % UpdatesPerClaim)
    return Entry ? Entry->Bias : 0;
  for (uint32_t Block = 0; Block != B.Header->NumBlocks; ++Block) {
    if (!takeBlock(B, Block))
      continue;
    if (!T->Seed)
      forgetValues(T);
    Entry->Bias = B.FirstBias + Block * B.Size;
    break;
  }
  return Entry->Bias;
}

/// Whether the calling thread, which has \p Bias, is to become the first. It
/// has become so once it has stored its pointer.
static inline int reserveFirst(struct Threads *T, intptr_t Bias) {
  intptr_t None = 0;
  return Bias && !__atomic_load_n(&T->First.Bias, __ATOMIC_RELAXED) &&
         __atomic_compare_exchange_n(&T->First.Bias, &None, Bias, 0,
                                     __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

/// Leaves the block of the calling thread, and its counts, to another.
static inline void releaseBlock(struct Threads *T, struct Blocks B) {
  struct Thread *Entry = findThread(T);
  if (!Entry || !Entry->Bias)
    return;
  uint32_t Block = blockOf(B, Entry);
  if (T->First.Pointer == Entry->Pointer) {
    T->First.Pointer = 0;
    __atomic_store_n(&T->First.Bias, 0, __ATOMIC_RELEASE);
  }
  Entry->Bias = 0;
  __atomic_store_n(B.Header->IsBlockTaken + Block, 0, __ATOMIC_RELEASE);
}

/// Lets the threads keep their blocks in a file that has replaced another.
static inline void retakeBlocks(const struct Threads *T, struct Blocks B) {
  for (int I = 0; I != MaxThreads; ++I)
    if (T->All[I].Bias)
      takeBlock(B, blockOf(B, T->All + I));
}

/// Lets the threads keep their blocks when the section has moved by \p Offset.
static inline void moveSection(struct Threads *T, intptr_t Offset) {
  if (T->First.Bias)
    T->First.Bias -= Offset;
  for (int I = 0; I != MaxThreads; ++I)
    if (T->All[I].Bias)
      T->All[I].Bias -= Offset;
}

/// A signal handler cannot come between the halves of this on x86-64.
static inline void addToOwn(uint64_t *Counter, intptr_t Bias, uint64_t Step) {
  uint64_t *Own = (uint64_t *)((char *)Counter + Bias);
#ifdef __x86_64__
  __asm__("addq %1, %0" : "+m"(*Own) : "er"(Step));
#else
  *Own += Step;
#endif
}

#define TEXT_OF_EXPANDED(Number) #Number
#define TEXT_OF(Number) TEXT_OF_EXPANDED(Number)

/// The body of COUNTER_UPDATE_HOOK, which CounterHooks.h describes. It calls
/// intptr_t Update(uint64_t *Counter, uint64_t Step), which must leave vector
/// registers alone. On x86-64 it first looks where guessBias would.
// clang-format off
#ifdef __x86_64__
#define UPDATE_HOOK_BODY(Update)                                               \
  "push %rax; push %rcx;"                                                      \
  "mov " COUNTER_RECORD "+8(%rip), %rcx; test %rcx, %rcx; jz 1f;"              \
  "imul $" TEXT_OF(THREAD_MULTIPLIER) ", %fs:0, %eax;"                         \
  "shr $32-" TEXT_OF(THREAD_BITS) ", %eax; shl $4, %eax; add %rax, %rcx;"      \
  "mov %fs:0, %rax; cmp 16(%rcx), %rax; jne 1f;"                               \
  "mov 24(%rcx), %rcx; test %rcx, %rcx; jz 1f;"                                \
  "mov 24(%rsp), %rax; mov %rcx, 24(%rsp); add %rax, %rcx;"                    \
  "mov 32(%rsp), %rax; add %rax, (%rcx); pop %rcx; pop %rax; ret;"             \
  "1: push %rdx; push %rsi; push %rdi; push %r8; push %r9; push %r10;"         \
  "push %r11; mov 80(%rsp), %rdi; mov 88(%rsp), %rsi;"                         \
  "call " Update "; mov %rax, 80(%rsp);"                                       \
  "pop %r11; pop %r10; pop %r9; pop %r8; pop %rdi; pop %rsi; pop %rdx;"        \
  "pop %rcx; pop %rax; ret"
#else
#define UPDATE_HOOK_BODY(Update)                                               \
  "stp x0, x1, [sp, -128]!; stp x2, x3, [sp, 16]; stp x4, x5, [sp, 32];"       \
  "stp x6, x7, [sp, 48]; stp x8, x9, [sp, 64]; stp x10, x11, [sp, 80];"        \
  "stp x12, x13, [sp, 96]; str x30, [sp, 112];"                                \
  "mov x0, x14; mov x1, x15; bl " Update "; mov x14, x0;"                      \
  "ldr x30, [sp, 112]; ldp x12, x13, [sp, 96]; ldp x10, x11, [sp, 80];"        \
  "ldp x8, x9, [sp, 64]; ldp x6, x7, [sp, 48]; ldp x4, x5, [sp, 32];"          \
  "ldp x2, x3, [sp, 16]; ldp x0, x1, [sp], 128; ret"
#endif
// clang-format on

#endif // LLVM_PGO_RUNTIME_COUNTERTHREADS_H
