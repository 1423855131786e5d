//===- CounterCode.h - Looking through a module's own code ----------------===//
//
// A process that may reset its counts needs a file to itself from its start,
// and so does each child that it forks. That costs system calls which other
// programs must be spared, so the runtime has to know beforehand. No linker
// tells an object whether its symbols are used, but the linked code shows it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_COUNTERCODE_H
#define LLVM_PGO_RUNTIME_COUNTERCODE_H

#include "CounterSystem.h"

struct Code {
  const char *Start;
  uint64_t Size;
};

/// If a linker script leaves the ELF header out of memory, lld still defines
/// its symbol. The kernel reads an action before it refuses the signal 0.
static inline int isLoaded(const struct ElfHeader *Header) {
  return Header && SYSTEM_CALL(SysSigaction, 0, Header, 0, 8) == -EINVAL &&
         Header->Magic == 0x464c457f;
}

/// The readable code around \p Inside, which is empty if it cannot be found.
static inline struct Code findCode(uintptr_t Inside) {
  const struct ElfHeader *Header = ADDRESS_OF("__ehdr_start");
  const char *Base = (const char *)Header;
  for (int I = 0, N = isLoaded(Header) ? Header->NumSegments : 0; I != N; ++I) {
    const struct ElfSegment *Segment =
        (const struct ElfSegment *)((const char *)Header +
                                    Header->SegmentsOffset) +
        I;
    if (Segment->Type != PT_LOAD)
      continue;
    if (!Segment->Offset)
      Base = (const char *)Header - Segment->Address;
    const char *Start = Base + Segment->Address;
    if (Segment->Flags & PF_R && Inside - (uintptr_t)Start < Segment->FileSize)
      return (struct Code){Start, Segment->FileSize};
  }
  return (struct Code){NULL, 0};
}

/// The offset that an instruction at \p Offset calls or jumps to, if there may
/// be one. On x86-64, also one whose address it takes.
static inline uint64_t referenceAt(struct Code Code, uint64_t Offset) {
  uint64_t Bytes;
  __builtin_memcpy_inline(&Bytes, Code.Start + Offset, sizeof(Bytes));
#ifdef __x86_64__
  if ((Bytes & 0xfe) == 0xe8) // call, jmp
    return Offset + 5 + (int32_t)(Bytes >> 8);
  if ((Bytes & 0xf0ff) == 0x800f || (Bytes & 0xc7ff) == 0x058d) // jcc, lea
    return Offset + 6 + (int32_t)(Bytes >> 16);
#else
  if ((Bytes >> 26 & 0x1f) == 5) // b, bl
    return Offset + ((int32_t)(Bytes << 6) >> 4);
#endif
  return UINT64_MAX;
}

/// Whether \p Code refers to a copy of the function that starts one byte before
/// \p Second. To pass its very start would itself be such a reference.
static inline int refersTo(struct Code Code, const char *Second) {
  enum { Compared = 12 };
  __asm__("" : "+r"(Second));
  for (uint64_t At = 0; At + Compared <= Code.Size; At += BY_TARGET(1, 4)) {
    uint64_t Target = referenceAt(Code, At);
    if (Target > Code.Size - Compared)
      continue;
    int Same = 0;
    while (Same != Compared && Code.Start[Target + Same] == Second[Same - 1])
      ++Same;
    if (Same == Compared)
      return 1;
  }
  return 0;
}

#endif // LLVM_PGO_RUNTIME_COUNTERCODE_H
