//===- System.h - The kernel and libc, as the sampler may use them --------===//
//
// Most of the sampler runs in a signal handler, at any point of the program.
// It makes system calls itself, which leaves errno alone and bypasses whatever
// the program has interposed.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_SYSTEM_H
#define LLVM_PGO_RUNTIME_SAMPLER_SYSTEM_H

#include "Runtime/Sampler/Switch.h"
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/// Marks a function that takes the place of libc's.
#define INTERPOSER extern "C" __attribute__((visibility("default")))

namespace llvm::pgo::sampler {

constexpr uint64_t PageSize = 4096;
constexpr uint64_t RedZoneSize = 128;
constexpr uint64_t Second = 1000000000;

constexpr uint64_t alignDown(uint64_t Value, uint64_t Alignment) {
  return Value & ~(Alignment - 1);
}

constexpr uint64_t alignUp(uint64_t Value, uint64_t Alignment) {
  return alignDown(Value + Alignment - 1, Alignment);
}

struct Range {
  uint64_t Begin, End;

  bool contains(uint64_t Address) const {
    return Address - Begin < End - Begin;
  }
};

/// Returns the result, or the negated error number.
template <typename... Types> long systemCall(long Number, Types... Arguments) {
  long Words[6] = {(long)Arguments...};
  register long R10 asm("r10") = Words[3];
  register long R8 asm("r8") = Words[4];
  register long R9 asm("r9") = Words[5];
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(Words[0]), "S"(Words[1]), "d"(Words[2]), "r"(R10), "r"(R8),
                 "r"(R9)
               : "rcx", "r11", "memory");
  return Number;
}

/// Turns a result of systemCall into one of libc's.
inline long withErrno(long Result) {
  if (Result >= 0 || Result < -4095)
    return Result;
  errno = -Result;
  return -1;
}

/// Returns null on failure.
inline char *mapMemory(uint64_t Size, int Flags = MAP_PRIVATE) {
  long Address = systemCall(SYS_mmap, 0, Size, PROT_READ | PROT_WRITE,
                            Flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Address < 0 ? nullptr : reinterpret_cast<char *>(Address);
}

inline uint64_t readClock(clockid_t Clock) {
  timespec Now = {};
  systemCall(SYS_clock_gettime, Clock, &Now);
  return Now.tv_sec * Second + Now.tv_nsec;
}

/// The kernel reads the set before it refuses the operation, so the error
/// tells whether it could.
inline bool isReadable(uint64_t Address) {
  return Address >= PageSize &&
         systemCall(SYS_rt_sigprocmask, -1, alignDown(Address, 8), 0, 8) !=
             -EFAULT;
}

/// The kernel refuses this advice for a page that is not writable.
inline bool isWritable(uint64_t Page) {
  constexpr int PopulateWrite = 23;
  return !systemCall(SYS_madvise, Page, PageSize, PopulateWrite);
}

inline bool isOn(const stack_t &Stack, uint64_t Pointer) {
  return Pointer - reinterpret_cast<uint64_t>(Stack.ss_sp) - 1 < Stack.ss_size;
}

constexpr uint64_t signalBit(int Signal) { return uint64_t(1) << (Signal - 1); }

/// The part of \p Set that the kernel reads.
inline uint64_t kernelSet(const sigset_t &Set) { return Set.__val[0]; }

/// Sends this thread a signal that it has already had.
inline void raiseAgain(const siginfo_t &Info) {
  systemCall(SYS_rt_tgsigqueueinfo, systemCall(SYS_getpid),
             systemCall(SYS_gettid), Info.si_signo, &Info);
}

/// The kernel's struct sigaction, which is not libc's.
struct KernelAction {
  void *Handler;
  uint64_t Flags;
  void (*Restorer)();
  uint64_t Mask;

  /// Runs \p Handler on the alternate stack, with every signal blocked.
  static KernelAction calling(void (*Handler)(int, siginfo_t *, void *),
                              uint64_t Flags) {
    constexpr uint64_t HasRestorer = 0x04000000;
    return {reinterpret_cast<void *>(Handler),
            Flags | SA_SIGINFO | SA_ONSTACK | HasRestorer, returnFromSignal,
            ~uint64_t(0)};
  }
  static KernelAction ignoring() {
    return {reinterpret_cast<void *>(SIG_IGN), 0, nullptr, 0};
  }
  static KernelAction get(int Signal) {
    KernelAction Action = {};
    systemCall(SYS_rt_sigaction, Signal, 0, &Action, sizeof(Mask));
    return Action;
  }
  bool set(int Signal) const {
    return !systemCall(SYS_rt_sigaction, Signal, this, 0, sizeof(Mask));
  }
};

/// Blocks every signal of this thread while it lives.
class SignalsBlocked {
public:
  SignalsBlocked() {
    uint64_t All = ~uint64_t(0);
    systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &All, &Old, sizeof(Old));
  }
  ~SignalsBlocked() {
    systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &Old, 0, sizeof(Old));
  }

  /// The signals that were blocked before.
  uint64_t before() const { return Old; }

private:
  uint64_t Old = 0;
};

/// The definition of a function that an INTERPOSER hides.
template <typename Type> class Hidden {
public:
  constexpr explicit Hidden(const char *Name) : Name(Name) {}

  Type *get() {
    if (!Address)
      Address = dlsym(RTLD_NEXT, Name);
    return reinterpret_cast<Type *>(Address.load());
  }

private:
  const char *Name;
  std::atomic<void *> Address = nullptr;
};

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_SYSTEM_H
