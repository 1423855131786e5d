//===- Log.h - The branches of one burst ----------------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_LOG_H
#define LLVM_PGO_RUNTIME_SAMPLER_LOG_H

#include <cstdint>

namespace llvm::pgo::sampler {

/// The ways out of a translated block.
enum class ExitKind : uint32_t {
  /// No branch: the block was too long.
  Continue,
  /// No branch: the next instruction has to run in place.
  Stop,
  Conditional,
  Jump,
  Call,
  IndirectJump,
  IndirectCall,
  Return,
};

/// What translated code writes at each exit.
struct LogEntry {
  /// Written by indirect exits only.
  uint64_t Target;
  /// A constant of the exit, so that a pass over the log looks nothing up.
  uint32_t Tag;
  /// The low half of %rbp; written by calls and returns only.
  uint32_t FramePointer;

  static constexpr unsigned MaxInstructions = 127;
  static uint32_t makeTag(uint32_t Exit, unsigned Instructions, ExitKind Kind) {
    return Exit << 10 | Instructions << 3 | uint32_t(Kind);
  }
  /// The argument for CodeCache::exit.
  uint32_t exit() const { return Tag >> 10; }
  /// How many ran since the entry before.
  unsigned instructions() const { return Tag >> 3 & MaxInstructions; }
  ExitKind kind() const { return ExitKind(Tag & 7); }

  bool isBranch() const { return kind() >= ExitKind::Conditional; }
  bool isIndirect() const { return kind() >= ExitKind::IndirectJump; }
  bool isReturn() const { return kind() == ExitKind::Return; }
  bool isCall() const {
    return kind() == ExitKind::Call || kind() == ExitKind::IndirectCall;
  }
  int depthChange() const {
    static constexpr int8_t ByKind[] = {0, 0, 0, 0, 1, 0, 1, -1};
    return ByKind[unsigned(kind())];
  }
};
static_assert(sizeof(LogEntry) == 16);

/// A log ends at a multiple of this. Translated code can then tell that it is
/// full without changing the flags: the cursor's low 16 bits are zero.
constexpr uint64_t LogAlignment = 1 << 16;
constexpr unsigned LogCapacity = 2048;

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_LOG_H
