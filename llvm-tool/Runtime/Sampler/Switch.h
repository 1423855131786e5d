//===- Switch.h - Moving between the program and the sampler --------------===//
//
// The functions are in Switch.S.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_SWITCH_H
#define LLVM_PGO_RUNTIME_SAMPLER_SWITCH_H

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <ucontext.h>

namespace llvm::pgo::sampler {

/// Where translated code keeps its state, since all the registers and the stack
/// are the program's. It is addressed from %fs, so threads share the code.
struct Scratch {
  /// The program's %rcx, or another register that has been borrowed.
  uint64_t Spill;
  /// The program's %rax, or its %r11 during a check.
  uint64_t SecondSpill;
  /// Of the indirect branch being taken.
  uint64_t Target;
  /// The next entry of the log.
  struct LogEntry *Cursor;
  uint64_t SamplerStack;
  /// The program's code that a check has found to differ from its copy, or 0.
  uint64_t Changed;
};
static_assert(offsetof(Scratch, SamplerStack) == 32, "Switch.S knows this");

extern "C" {
extern __thread Scratch ThreadScratch;

/// Loads the program's state and jumps to \p Code, with %rcx and %rax spilled.
/// Returns, with the state stored again, when that jumps to leaveCache in the
/// same way. \p Features are the parts of \p Extended for XSAVE to move.
void enterCache(greg_t *Registers, void *Extended, uint64_t Features,
                const void *Code);
void leaveCache();

/// Returns false after a fault, whose handler has to go on from copyCodeFault
/// at copyCodeFailed.
bool copyCode(void *To, uint64_t From, uint64_t Size);
void copyCodeFault();
void copyCodeFailed();

/// Jumps to a signal handler with \p Stack as the stack pointer.
[[noreturn]] void jumpToHandler(int Signal, siginfo_t *Info, void *Context,
                                void *Handler, void *Stack);

/// Resumes the program from a signal frame, wherever that has been copied.
[[noreturn]] void resume(ucontext_t *Context);

/// What a signal handler returns to.
void returnFromSignal();

/// Calls \p Function in a clone that has \p Flags, which include CLONE_VM and
/// CLONE_VFORK: it borrows the caller's stack.
void runInClone(uint64_t Flags, void (*Function)(void *), void *Argument);
}

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_SWITCH_H
