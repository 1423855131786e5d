//===- CounterTargets.h - Naming the targets of indirect calls ------------===//
//
// Addresses differ from run to run, so a call is counted under the hash of its
// target's name. All modules of a process enter their functions in one table.
// A lookup takes no lock and makes no system call, and a module that is loaded
// where another was replaces its entries.
//
// The modules export nothing, so they cannot meet at a symbol. They find the
// table through the kernel, in the sa_restorer of a signal that has no handler.
// That field then has no meaning; fork keeps it, and exec clears it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_COUNTERTARGETS_H
#define LLVM_PGO_RUNTIME_COUNTERTARGETS_H

#include "CounterSystem.h"

struct Target {
  uintptr_t Address;
  uint64_t NameHash;
};

/// An open-addressing hash table that is at most half full.
struct TargetTable {
  uint64_t Mask, Used;
  struct Target Slots[];
};

/// A table that has been outgrown stays mapped, for threads still reading it.
struct Targets {
  struct TargetTable *Table;
  /// The modules that have been loaded, in a list.
  struct Mapping *Mappings;
};

/// Returns the targets of this process, or null if there is no memory.
static inline struct Targets *findTargets(void) {
  // Programs that reset all signals cannot touch the first, which is the C
  // library's. The library does not touch the second, which is SIGSTKFLT.
  static const int Signals[2] = {32, 16};
  const uintptr_t Tag = 0xc0de, Ignore = 1;
  struct SignalAction Actions[2];
  for (int I = 0; I != 2; ++I) {
    if (SYSTEM_CALL(SysSigaction, Signals[I], 0, Actions + I, 8))
      Actions[I].Handler = UINTPTR_MAX;
    else if (Actions[I].Restorer >> 48 == Tag)
      return (struct Targets *)(Actions[I].Restorer ^ Tag << 48);
  }
  struct Targets *All = allocate(sizeof(*All));
  for (int I = 0; All && I != 2; ++I) {
    Actions[I].Restorer = (uintptr_t)All | Tag << 48;
    if (Actions[I].Handler <= Ignore)
      SYSTEM_CALL(SysSigaction, Signals[I], Actions + I, 0, 8);
  }
  return All;
}

/// The slot that holds \p Address, or else the free one where it belongs.
static inline struct Target *slotOf(struct TargetTable *Table,
                                    uintptr_t Address) {
  for (uint64_t I = Address * 0x9e3779b97f4a7c15 >> 32;; ++I) {
    struct Target *Slot = Table->Slots + (I & Table->Mask);
    uintptr_t Held = __atomic_load_n(&Slot->Address, __ATOMIC_ACQUIRE);
    if (Held == Address || !Held)
      return Slot;
  }
}

static inline uint64_t nameOfTarget(const struct Targets *All,
                                    uintptr_t Address) {
  struct TargetTable *Table =
      All ? __atomic_load_n(&All->Table, __ATOMIC_ACQUIRE) : NULL;
  return Table ? slotOf(Table, Address)->NameHash : 0;
}

/// The dynamic loader starts one module at a time, so there is one writer.
static inline void addTarget(struct TargetTable *Table, uintptr_t Address,
                             uint64_t NameHash) {
  if (!Address)
    return;
  struct Target *Slot = slotOf(Table, Address);
  Table->Used += !Slot->Address;
  __atomic_store_n(&Slot->Address, Address, __ATOMIC_RELEASE);
  Slot->NameHash = NameHash;
}

/// Returns the table with room for \p More, or null if there is no memory.
static inline struct TargetTable *reserveTargets(struct Targets *All,
                                                 uint64_t More) {
  struct TargetTable *Old = All->Table;
  uint64_t Size = 128, Needed = 2 * (More + (Old ? Old->Used : 0));
  if (Old && Needed <= Old->Mask)
    return Old;
  while (Size <= Needed)
    Size *= 2;
  struct TargetTable *New = allocate(sizeof(*New) + Size * sizeof(*New->Slots));
  if (!New)
    return NULL;
  New->Mask = Size - 1;
  for (uint64_t I = 0; Old && I <= Old->Mask; ++I)
    addTarget(New, Old->Slots[I].Address, Old->Slots[I].NameHash);
  __atomic_store_n(&All->Table, New, __ATOMIC_RELEASE);
  return New;
}

#endif // LLVM_PGO_RUNTIME_COUNTERTARGETS_H
