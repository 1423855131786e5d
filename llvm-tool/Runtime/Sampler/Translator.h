//===- Translator.h - Copies x86-64 code so that it logs its branches -----===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_TRANSLATOR_H
#define LLVM_PGO_RUNTIME_SAMPLER_TRANSLATOR_H

#include <atomic>
#include <cstdint>

namespace llvm::pgo::sampler {

/// One way out of a translated block.
struct Exit {
  uint64_t From;
  /// 0 if it is indirect.
  uint64_t To;
  /// The offset of the displacement that linkExit changes.
  uint32_t Link;
  /// Of the branch instruction.
  uint32_t Length;
};

/// Says which of the program's instructions the code from Offset on stands for.
struct Origin {
  static constexpr int Copied = -1, Check = -2;

  uint64_t Address;
  uint32_t Offset;
  /// Copied if the bytes are the program's, one for one. Check if the code
  /// checks the program's, with %rcx and %r11 spilled. Else it is for a single
  /// instruction, and this register (REG_*) is in Scratch::Spill.
  int Borrowed;
};

/// The memory that translation fills. A block is known by its offset in the
/// code, which is never 0.
struct Translations {
  static constexpr uint32_t CodeSize = 32 << 20;
  static constexpr uint32_t MaxExits = 1 << 19;
  static constexpr uint32_t MaxOrigins = 1 << 20;

  struct Tables {
    /// The newest block for each value of an address's low 16 bits.
    uint32_t Buckets[1 << 16];
    Exit Exits[MaxExits];
    Origin Origins[MaxOrigins];
  };

  /// Whether any one block would fit.
  bool hasRoom() const {
    return Size + 8192 < CodeSize && NumExits + 64 < MaxExits &&
           NumOrigins + 64 < MaxOrigins;
  }

  const uint8_t *Code;
  /// Another view of Code.
  uint8_t *Writable;
  Tables *Table;
  uint32_t Size;
  /// These two are also read without the lock.
  std::atomic<uint32_t> NumExits, NumOrigins;
};

/// Starts anew, given zeroed buckets.
void startTranslations(Translations &Cache);

/// Returns 0 if \p Address has not been translated. Needs no lock.
uint32_t findBlock(const Translations &Cache, uint64_t Address);

/// Translates code from \p Address, reading nothing from \p End on. Returns 0
/// if none of it may be copied.
uint32_t translateBlock(Translations &Cache, uint64_t Address, uint64_t End);

/// Makes a direct exit go to \p Block without leaving the cache. Needs no lock.
void linkExit(Translations &Cache, const Exit &From, uint32_t Block);

/// Where to enter \p Block with %rax and %rcx spilled.
const void *spilledEntry(const Translations &Cache, uint32_t Block);

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_TRANSLATOR_H
