//===- CounterSystem.h - Linux, without a C library -----------------------===//
//
// A program may wrap or interpose any function of its C library, or have none,
// so the counter runtime calls the kernel itself. The numbers here are part of
// the kernel's stable interface, and spare us the target's headers.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_COUNTERSYSTEM_H
#define LLVM_PGO_RUNTIME_COUNTERSYSTEM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __x86_64__
#define BY_TARGET(X86, AArch64) (X86)
#else
#define BY_TARGET(X86, AArch64) (AArch64)
#endif

enum SystemCall {
  SysArchPrctl = BY_TARGET(158, -1),
  SysClose = BY_TARGET(3, 57),
  SysFallocate = BY_TARGET(285, 47),
  SysFchmod = BY_TARGET(91, 52),
  SysFcntl = BY_TARGET(72, 25),
  SysFlock = BY_TARGET(73, 32),
  SysFstatat = BY_TARGET(262, 79),
  SysFtruncate = BY_TARGET(77, 46),
  SysGeteuid = BY_TARGET(107, 175),
  SysGetpid = BY_TARGET(39, 172),
  SysMadvise = BY_TARGET(28, 233),
  SysMmap = BY_TARGET(9, 222),
  SysMunmap = BY_TARGET(11, 215),
  SysOpenat = BY_TARGET(257, 56),
  SysPrlimit = BY_TARGET(302, 261),
  SysShmat = BY_TARGET(30, 196),
  SysShmctl = BY_TARGET(31, 195),
  SysShmdt = BY_TARGET(67, 197),
  SysShmget = BY_TARGET(29, 194),
  SysSigaction = BY_TARGET(13, 134),
  SysWrite = BY_TARGET(1, 64)
};

enum {
  ARCH_GET_FS = 0x1003,
  AT_EMPTY_PATH = 0x1000,
  AT_FDCWD = -100,
  EACCES = 13,
  EAGAIN = 11,
  EDQUOT = 122,
  EFBIG = 27,
  EINTR = 4,
  EINVAL = 22,
  ENOSPC = 28,
  F_OFD_GETLK = 36,
  F_OFD_SETLK = 37,
  F_WRLCK = 1,
  IPC_CREAT = 01000,
  IPC_STAT = 2,
  LOCK_EX = 2,
  LOCK_NB = 4,
  MADV_WIPEONFORK = 18,
  MAP_ANONYMOUS = 0x20,
  MAP_FIXED = 0x10,
  MAP_PRIVATE = 2,
  MAP_SHARED = 1,
  O_CLOEXEC = 02000000,
  O_CREAT = 0100,
  O_NOCTTY = 0400,
  O_NOFOLLOW = BY_TARGET(0400000, 0100000),
  O_NONBLOCK = 04000,
  O_RDWR = 2,
  PF_R = 4,
  PROT_READ = 1,
  PROT_WRITE = 2,
  PT_LOAD = 1,
  RLIMIT_FSIZE = 1,
  SHM_REMAP = 040000,
  STDERR_FILENO = 2
};

struct FileStatus {
  uint64_t Before[BY_TARGET(3, 2)];
  uint32_t Mode;
  uint32_t Between[BY_TARGET(5, 7)];
  uint64_t Size;
  uint64_t After[11];
};

struct RangeLock {
  int16_t Type, Whence;
  uint64_t Start, Length;
  int32_t Process;
};

struct SegmentStatus {
  uint64_t Before[11];
  uint64_t NumAttached;
  uint64_t After[2];
};

struct SignalAction {
  uintptr_t Handler, Flags, Restorer, Mask;
};

struct ElfHeader {
  uint32_t Magic, Before[7];
  uint64_t SegmentsOffset;
  uint64_t Between[2];
  uint16_t NumSegments;
};

struct ElfSegment {
  uint32_t Type, Flags;
  uint64_t Offset, Address, PhysicalAddress, FileSize, MemorySize, Alignment;
};

/// Returns the result, or an errno with its sign changed.
static inline long callKernel(enum SystemCall Call, long A, long B, long C,
                              long D, long E, long F) {
#ifdef __x86_64__
  long Result = Call;
  register long R10 __asm__("r10") = D, R8 __asm__("r8") = E,
                    R9 __asm__("r9") = F;
  __asm__ volatile("syscall"
                   : "+a"(Result)
                   : "D"(A), "S"(B), "d"(C), "r"(R10), "r"(R8), "r"(R9)
                   : "rcx", "r11", "memory");
#else
  register long Result __asm__("x0") = A, X1 __asm__("x1") = B,
                       X2 __asm__("x2") = C, X3 __asm__("x3") = D,
                       X4 __asm__("x4") = E, X5 __asm__("x5") = F,
                       X8 __asm__("x8") = Call;
  __asm__ volatile("svc 0"
                   : "+r"(Result)
                   : "r"(X1), "r"(X2), "r"(X3), "r"(X4), "r"(X5), "r"(X8)
                   : "memory");
#endif
  return Result;
}

#define SYSTEM_CALL_6(Call, A, B, C, D, E, F, ...)                             \
  callKernel(Call, (long)(A), (long)(B), (long)(C), (long)(D), (long)(E),      \
             (long)(F))
#define SYSTEM_CALL(...) SYSTEM_CALL_6(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)

#ifdef __x86_64__
#define LOAD_ADDRESS(Name) "movq " Name "@GOTPCREL(%%rip), %0"
#else
#define LOAD_ADDRESS(Name)                                                     \
  "adrp %0, :got:" Name "; ldr %0, [%0, :got_lo12:" Name "]"
#endif

/// The address of the symbol \p Name in this module, or null if it has none.
/// Linkers turn these very instructions into ones that need no relocation.
#define ADDRESS_OF(Name)                                                       \
  ({                                                                           \
    void *Address;                                                             \
    __asm__(".weak " Name "; .hidden " Name "; " LOAD_ADDRESS(Name)            \
            : "=r"(Address));                                                  \
    Address;                                                                   \
  })
#define START_OF(Section) ADDRESS_OF("__start_" Section)
#define STOP_OF(Section) ADDRESS_OF("__stop_" Section)

/// Returns zeroed memory that lasts as long as the process, or null.
static inline void *allocate(uint64_t Size) {
  long Address = SYSTEM_CALL(SysMmap, 0, Size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1);
  return Address < 0 ? NULL : (void *)Address;
}

static inline uint64_t mix(uint64_t A, uint64_t B) {
  uint64_t X = (A * 0x9e3779b97f4a7c15 + B) * 0xd6e8feb86659fd93;
  return X ^ X >> 32;
}

#endif // LLVM_PGO_RUNTIME_COUNTERSYSTEM_H
