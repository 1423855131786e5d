//===- Counters.c - The profile runtime of training builds ----------------===//
//
// Linked into each instrumented program and library, in place of clang's
// profile runtime. That one writes its counts at exit, so it loses them at
// _exit, exec or a signal, and repeats them after fork. Here the counters live
// in a shared file mapping from the start and are updated atomically: there is
// nothing to write, no handler to install, and any number of processes add up
// in a few files.
//
// The instrumented code adds __llvm_profile_counter_bias to each counter's
// address (-runtime-counter-relocation), which is how it is sent to the file.
//
// This is compiled by the user's compiler, for the user's target, with
// COUNTS_DIRECTORY defined. A training script that clears the environment is
// therefore still counted.
//
//===----------------------------------------------------------------------===//

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "CounterFile.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#pragma GCC visibility push(hidden)

/// One function in raw profile version 10 (InstrProfData.inc).
struct ProfileData {
  uint64_t NameHash;
  uint64_t CFGHash;
  intptr_t CountersOffset;
  intptr_t BitmapOffset;
  uintptr_t Address;
  void *Values;
  uint32_t NumCounters;
  uint16_t NumSites[CounterFileValueKinds];
  uint32_t NumBitmapBytes;
};

#define WEAK __attribute__((weak, visibility("hidden")))
extern WEAK struct ProfileData __start___llvm_prf_data[],
    __stop___llvm_prf_data[];
extern WEAK uint64_t __start___llvm_prf_cnts[], __stop___llvm_prf_cnts[];
extern WEAK char __start___llvm_prf_names[], __stop___llvm_prf_names[];
extern WEAK uint64_t __llvm_profile_raw_version;
extern WEAK intptr_t __llvm_profile_counter_bias;
extern const ElfW(Ehdr) __ehdr_start;

int __llvm_profile_runtime;
void __llvm_profile_instrument_target(uint64_t, struct ProfileData *, uint32_t);
void __llvm_profile_instrument_memop(uint64_t, struct ProfileData *, uint32_t);

// Programs call these to save their counts, which are saved already.
int __llvm_profile_write_file(void) { return 0; }
int __llvm_profile_dump(void) { return 0; }
void __llvm_profile_reset_counters(void) {}
void __llvm_profile_set_filename(const char *Name) {}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

enum { RawVersion = 10, FilesPerModule = 32, MaxProbes = 256 };
/// VARIANT_MASK_IR_PROF and VARIANT_MASK_CSIR_PROF.
static const uint64_t ContextSensitive = 3ull << 56;

static struct CounterFileHeader *Header;
static struct CounterFileValue *Values;
static uint64_t ValueMask;
static uint64_t OwnID;
static uint64_t OwnSize;

static uint64_t mix(uint64_t A, uint64_t B) {
  uint64_t X = (A * 0x9e3779b97f4a7c15 + B) * 0xd6e8feb86659fd93;
  return X ^ X >> 32;
}

/// Hashes the build ID of a loaded module, or returns 0 if it has none.
static uint64_t identify(const ElfW(Ehdr) * Module, uint64_t *Size) {
  const char *Start = (const char *)Module, *Bias = NULL;
  const ElfW(Phdr) *Segments = (const ElfW(Phdr) *)(Start + Module->e_phoff);
  const ElfW(Phdr) *End = Segments + Module->e_phnum;
  for (const ElfW(Phdr) *S = Segments; S != End; ++S) {
    if (S->p_type != PT_LOAD)
      continue;
    if (S->p_offset == 0)
      Bias = Start - S->p_vaddr;
    *Size = Bias + S->p_vaddr + S->p_memsz - Start;
  }
  for (const ElfW(Phdr) *S = Segments; S != End; ++S) {
    if (S->p_type != PT_NOTE)
      continue;
    for (uint64_t At = 0; At + sizeof(ElfW(Nhdr)) <= S->p_filesz;) {
      const ElfW(Nhdr) *Note = (const ElfW(Nhdr) *)(Bias + S->p_vaddr + At);
      const uint32_t *Word =
          (const uint32_t *)(Note + 1) + (Note->n_namesz + 3) / 4;
      if (Note->n_type == NT_GNU_BUILD_ID && Note->n_descsz >= 8)
        return mix(Word[0], Word[1]);
      At = (const char *)(Word + (Note->n_descsz + 3) / 4) - Bias - S->p_vaddr;
    }
  }
  return 0;
}

#ifdef DLFO_STRUCT_HAS_EH_DBASE
/// Takes no lock, so it is safe in signal handlers and after fork.
static const void *moduleAt(uintptr_t Address) {
  struct dl_find_object Found;
  return _dl_find_object((void *)Address, &Found) ? NULL : Found.dlfo_map_start;
}
#else
static const void *moduleAt(uintptr_t Address) {
  Dl_info Found;
  return dladdr((void *)Address, &Found) ? Found.dli_fbase : NULL;
}
#endif

/// Names code in a way that no load address changes.
static uint64_t placeOf(uintptr_t Address) {
  uint64_t Offset = Address - (uintptr_t)&__ehdr_start, Size;
  if (Offset < OwnSize)
    return OwnID + Offset;
  const ElfW(Ehdr) *Module = Address ? moduleAt(Address) : NULL;
  if (!Module || *(const uint32_t *)Module != *(const uint32_t *)ELFMAG)
    return 0;
  return identify(Module, &Size) + (Address - (uintptr_t)Module);
}

/// Running on without counting would give a wrong profile.
static _Noreturn void fail(const char *Path, const char *Cause) {
  dprintf(STDERR_FILENO, "llvm-pgo: error: %s: cannot count: %s\n", Path,
          Cause);
  _exit(125);
}

/// Maps a file that no other process is counting in, if there is one, because
/// sharing cache lines is slow. The mapping holds the lock after close.
static char *mapFile(uint64_t Size) {
  char Path[sizeof(COUNTS_DIRECTORY) + 64];
  for (int Try = 0;; ++Try) {
    int Last = Try == FilesPerModule;
    snprintf(Path, sizeof(Path), "%s/%016llx-%d" COUNTER_FILE_SUFFIX,
             COUNTS_DIRECTORY, (unsigned long long)OwnID,
             Last ? getpid() % FilesPerModule : Try);
    int File = open(Path, COUNTER_FILE_OPEN_FLAGS, 0666);
    if (File < 0)
      fail(Path, strerror(errno));
    void *Map = NULL;
    if (Last || !flock(File, LOCK_EX | LOCK_NB)) {
      int Error = posix_fallocate(File, 0, Size);
      if (Error)
        fail(Path, strerror(Error));
      Map = mmap(NULL, Size, PROT_READ | PROT_WRITE, MAP_SHARED, File, 0);
      if (Map == MAP_FAILED)
        fail(Path, strerror(errno));
    }
    close(File);
    if (Map)
      return Map;
  }
}

/// Every process writes the same bytes here, so two may do it at once.
static void describe(const struct CounterFileHeader *Layout,
                     struct CounterFileFunction *Functions) {
  for (uint64_t I = 0; I != Layout->NumFunctions; ++I) {
    const struct ProfileData *Data = __start___llvm_prf_data + I;
    const char *Counters = (const char *)Data + Data->CountersOffset;
    Functions[I].NameHash = Data->NameHash;
    Functions[I].CFGHash = Data->CFGHash;
    Functions[I].Place = placeOf(Data->Address);
    Functions[I].FirstCounter =
        (const uint64_t *)Counters - __start___llvm_prf_cnts;
    Functions[I].NumCounters = Data->NumCounters;
    memcpy(Functions[I].NumSites, Data->NumSites, sizeof(Data->NumSites));
  }
  memcpy(Values + Layout->NumValues, __start___llvm_prf_names,
         Layout->NamesSize);
  memcpy(&Header->Version, &Layout->Version, 5 * sizeof(uint64_t));
  __atomic_store_n(&Header->Magic, COUNTER_FILE_MAGIC, __ATOMIC_RELEASE);
}

// The mapping is never removed: at exit, other threads may still be counting.
__attribute__((constructor(101))) static void attach(void) {
  struct CounterFileHeader Layout = {
      .NumFunctions = __stop___llvm_prf_data - __start___llvm_prf_data,
      .NumCounters = __stop___llvm_prf_cnts - __start___llvm_prf_cnts,
      .NumValues = 1 << 14,
      .NamesSize = __stop___llvm_prf_names - __start___llvm_prf_names};
  if (OwnID || !Layout.NumFunctions || !*COUNTS_DIRECTORY)
    return;
  int SavedErrno = errno;
  // At -O0 the compiler leaves this out, and counters can only have come from
  // the linker's context-sensitive instrumentation.
  Layout.Version = &__llvm_profile_raw_version ? __llvm_profile_raw_version
                                               : RawVersion | ContextSensitive;
  OwnID = identify(&__ehdr_start, &OwnSize);
  if (!OwnID)
    fail(program_invocation_name, "it was linked without --build-id");
  if ((uint32_t)Layout.Version != RawVersion || !&__llvm_profile_counter_bias)
    fail(program_invocation_name, "it was not compiled with llvm-pgo's flags");
  // Value sites are a small part of the counters, and most see few values.
  while (Layout.NumValues < Layout.NumCounters + 4 * Layout.NumFunctions)
    Layout.NumValues *= 2;

  struct CounterFileFunction *Functions;
  uint64_t *Counters;
  Header = (struct CounterFileHeader *)mapFile(
      sizeof(*Header) + Layout.NumFunctions * sizeof(*Functions) +
      Layout.NumCounters * sizeof(*Counters) +
      Layout.NumValues * sizeof(*Values) + Layout.NamesSize);
  Functions = (struct CounterFileFunction *)(Header + 1);
  Counters = (uint64_t *)(Functions + Layout.NumFunctions);
  ValueMask = Layout.NumValues - 1;
  Values = (struct CounterFileValue *)(Counters + Layout.NumCounters);
  if (!__atomic_load_n(&Header->Magic, __ATOMIC_ACQUIRE))
    describe(&Layout, Functions);

  // Earlier constructors and ifunc resolvers have counted in the section.
  __llvm_profile_counter_bias =
      (intptr_t)Counters - (intptr_t)__start___llvm_prf_cnts;
  for (uint64_t I = 0; I != Layout.NumCounters; ++I)
    if (__start___llvm_prf_cnts[I])
      __atomic_fetch_add(Counters + I, __start___llvm_prf_cnts[I],
                         __ATOMIC_RELAXED);
  errno = SavedErrno;
}

static void countValue(const struct ProfileData *Data, uint32_t Site,
                       uint64_t Value) {
  if (!Values)
    return; // attach itself called an instrumented malloc.
  uint64_t Function = Data - __start___llvm_prf_data;
  uint64_t Key = mix(mix(Function, Site), Value) | 1ull << 63;
  for (uint64_t Probe = 0; Probe != MaxProbes; ++Probe) {
    struct CounterFileValue *Slot = Values + ((Key + Probe) & ValueMask);
    uint64_t Owner = __atomic_load_n(&Slot->Key, __ATOMIC_RELAXED);
    if (!Owner &&
        __atomic_compare_exchange_n(&Slot->Key, &Owner, Key, 0,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      Slot->Function = Function;
      Slot->Site = Site;
      Slot->Value = Value;
      Owner = Key;
    }
    if (Owner == Key) {
      __atomic_fetch_add(&Slot->Count, 1, __ATOMIC_RELAXED);
      return;
    }
  }
  __atomic_fetch_add(&Header->DroppedValues, 1, __ATOMIC_RELAXED);
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
void __llvm_profile_instrument_target(uint64_t Target, struct ProfileData *Data,
                                      uint32_t Site) {
  if (!OwnID)
    attach();
  countValue(Data, Site, placeOf(Target));
}

/// Sizes fall in clang's buckets: 0 to 8, each power of two up to 512, and the
/// ranges between and above those, named by their first size.
void __llvm_profile_instrument_memop(uint64_t Size, struct ProfileData *Data,
                                     uint32_t Site) {
  if (!OwnID)
    attach();
  if (Size > 512)
    Size = 513;
  else if (Size > 8 && (Size & (Size - 1)))
    Size = (1ull << (63 - __builtin_clzll(Size))) + 1;
  countValue(Data, Site, Size);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#pragma GCC visibility pop
