//===- Counters.c - The profile runtime of training builds ----------------===//
//
// Part of each instrumented program and library, in place of clang's profile
// runtime. That one writes its counts at exit, so it loses them at _exit, exec
// or a signal, and repeats them after fork. Here the counters live in a shared
// file mapping from the start: there is nothing to write, no handler to
// install, and any number of processes add up in a few files.
//
// The instrumented code adds a bias to each counter's address, which is how it
// is sent to the file. Code from our plug-in uses the bias of its thread's own
// block (CounterThreads.h). Other code updates the shared counters atomically,
// through __llvm_profile_counter_bias (-runtime-counter-relocation). A function
// loads that once, so it is set before any runs and then stays.
//
// Every instrumented object may carry a copy of this code. The linker chooses
// one by its weak symbols, unless a tool has renamed or localized them; then
// several are live, each with its own bias. The first to run attaches the whole
// module, and reaches the others through their records.
//
// This may run before relocation has ended, so its data holds no addresses. It
// is compiled by the user's compiler, for the user's target, with
// COUNTS_DIRECTORY and its COUNTS_HASH defined. A training script that clears
// the environment is therefore still counted.
//
//===----------------------------------------------------------------------===//

#include "CounterCode.h"
#include "CounterStorage.h"
#include "CounterTargets.h"
#include "CounterThreads.h"

#define WEAK __attribute__((weak, visibility("hidden")))
#define NOINLINE __attribute__((noinline))
#define KEEPS_REGISTERS __attribute__((preserve_most))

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

/// What a module has mapped. Its destructor cannot tell dlclose from exit, when
/// threads may still count, so this stays, and serves the module's next load.
struct Mapping {
  struct Mapping *Next;
  uint64_t Module;
  struct CounterFileHeader *Header;
  struct Threads *Threads;
  const uint64_t *SectionCounters;
  int IsWipedByFork, IsInUse;
};

/// A program or shared library, in this process.
struct Module {
  /// The header as each of the module's files starts out.
  struct CounterFileHeader Layout;
  struct StorageRequest Storage;
  const struct ProfileData *Data;
  uint64_t *SectionCounters;
  const char *Names;
  struct Targets *Targets;
  struct Mapping *Mapping;
  int HasTargets, IsFinished;

  /// The parts of the file; null if there is none.
  struct CounterFileHeader *Header;
  struct CounterFileFunction *Functions;
  uint64_t *Counters, *Kept;
  struct CounterFileValue *Values;
  struct Blocks Blocks;

  /// For a module that resets: a flag that fork clears, the process that last
  /// asked for a file to itself, whether it got one, and whether it has dumped.
  int *IsSameProcess;
  long Process;
  int OwnsFile, HasDumped;
};

struct Copy {
  intptr_t Bias;
  /// Null while threads cannot be told apart.
  struct Threads *Threads;
  intptr_t FirstBias;
  /// With a thread's bias, this leads to its hot values.
  uint64_t *PastCounters;
  struct Module *Module;
  /// Nothing is left to do on entry to a function.
  int IsSettled;
  /// In a module's first record: some copy has begun to attach it.
  int IsTaken;
};

_Static_assert(offsetof(struct Copy, Threads) == 8 &&
                   offsetof(struct Copy, FirstBias) == 16,
               "see CounterHooks.h");

static struct Copy Own __attribute__((section(COUNTER_COPIES_SECTION)));

enum { RawVersion = 10, MaxProbes = 256 };

enum {
  /// A value gets a place in the blocks when it has been seen this often.
  HotValueCount = 256,
  MaxHotValues = 1 << 14,
  /// The blocks of a file take about this many bytes at most.
  RoomForBlocks = 16 << 20,
  MinBlocks = 8,
  /// No two blocks share a pair of cache lines.
  BlockAlignment = 128
};

/// What the profile interface asks for. The values are arbitrary, and set the
/// code of the three functions below apart from any other.
enum Request {
  Reset = 0x1f6b3a95,
  Dump = 0x2c8e7d41,
  Discard = 0x35d9c2e7,
  Write = 0
};
static int serve(enum Request Request);
static int reset(void) { return serve(Reset); }
static int dump(void) { return serve(Dump); }
static int discard(void) { return serve(Discard); }

static uint64_t firstCounter(const struct Module *M, uint64_t Function) {
  const struct ProfileData *Data = M->Data + Function;
  return (const uint64_t *)((const char *)Data + Data->CountersOffset) -
         M->SectionCounters;
}

/// Every process writes the same bytes here, so two may do it at once.
static void describe(const struct Module *M) {
  const struct CounterFileHeader *Layout = &M->Layout;
  for (uint64_t I = 0; I != Layout->NumFunctions; ++I) {
    struct CounterFileFunction *Function = M->Functions + I;
    Function->NameHash = M->Data[I].NameHash;
    Function->CFGHash = M->Data[I].CFGHash;
    Function->FirstCounter = firstCounter(M, I);
    Function->NumCounters = M->Data[I].NumCounters;
    for (int Kind = 0; Kind != CounterFileValueKinds; ++Kind)
      Function->NumSites[Kind] = M->Data[I].NumSites[Kind];
  }
  char *Names = (char *)(M->Kept + Layout->NumCounters + Layout->NumValues);
  for (uint64_t I = 0; I != Layout->NamesSize; ++I)
    Names[I] = M->Names[I];
  M->Header->Version = Layout->Version;
  M->Header->NumFunctions = Layout->NumFunctions;
  M->Header->NumCounters = Layout->NumCounters;
  M->Header->NumValues = Layout->NumValues;
  M->Header->NamesSize = Layout->NamesSize;
  M->Header->Directory = COUNTS_HASH;
  M->Header->Resets = Layout->Resets;
  M->Header->BlocksOffset = Layout->BlocksOffset;
  M->Header->BlockLength = Layout->BlockLength;
  M->Header->NumBlocks = Layout->NumBlocks;
  __atomic_store_n(&M->Header->Magic, COUNTER_FILE_MAGIC, __ATOMIC_RELEASE);
}

static int isDescribed(const struct Module *M) {
  return __atomic_load_n(&M->Header->Magic, __ATOMIC_ACQUIRE) != 0;
}

/// Empties a counter while other threads may be adding to it, or to its parts
/// that are \p InBlocks.
static uint64_t take(uint64_t *Counter, uint64_t InBlocks) {
  if (__atomic_load_n(Counter, __ATOMIC_RELAXED) == -InBlocks)
    return 0;
  return __atomic_exchange_n(Counter, -InBlocks, __ATOMIC_RELAXED) + InBlocks;
}

static void add(uint64_t *Counter, uint64_t Count) {
  if (Count)
    __atomic_fetch_add(Counter, Count, __ATOMIC_RELAXED);
}

/// Code that ran without the bias has counted in the section itself.
static void sweepSection(const struct Module *M) {
  for (uint64_t I = 0; I != M->Layout.NumCounters; ++I)
    add(M->Counters + I, take(M->SectionCounters + I, 0));
}

/// Empties the live counts of a file that this process has to itself.
static void clearLiveCounts(const struct Module *M, int Keep) {
  uint64_t NumCounters = M->Layout.NumCounters;
  for (uint64_t I = 0; I != NumCounters + M->Layout.NumValues; ++I) {
    struct CounterFileValue *Value =
        I < NumCounters ? NULL : M->Values + (I - NumCounters);
    uint64_t Count = Value
                         ? take(&Value->Count, valueInBlocks(M->Header, Value))
                         : take(M->Counters + I, counterInBlocks(M->Header, I));
    add(M->Kept + I, Keep ? Count : 0);
  }
}

/// Puts a file of this process alone in the place of the one that it shares. If
/// there is none to be had, counting goes on in the shared one.
static void separate(struct Module *M) {
  M->Process = SYSTEM_CALL(SysGetpid);
  M->Storage.Replace = M->Header;
  M->OwnsFile = mapStorage(&M->Storage) >= 0;
  if (!M->OwnsFile)
    return;
  if (!isDescribed(M))
    describe(M);
  if (M->Mapping) {
    retakeBlocks(M->Mapping->Threads, M->Blocks);
    forgetValues(M->Mapping->Threads);
  }
  clearLiveCounts(M, /*Keep=*/!M->Header->Dumped);
  M->Header->Dumped = M->HasDumped;
}

static uint64_t findVersion(const struct Module *M) {
  // For a symbol that is missing, gold gives the start of the module.
  const uint64_t *Version = ADDRESS_OF("__llvm_profile_raw_version");
  if (Version && Version != ADDRESS_OF("__ehdr_start"))
    return *Version;
  // A tool has hidden it, or the linker has instrumented code built at -O0.
  enum { IRBit = 56, ContextSensitiveBit = 57, ContextSensitiveHashBit = 60 };
  uint64_t Guess = RawVersion | 1ull << IRBit;
  for (uint64_t I = 0; I != M->Layout.NumFunctions; ++I)
    Guess |= (M->Data[I].CFGHash >> ContextSensitiveHashBit & 1)
             << ContextSensitiveBit;
  return Guess;
}

static uint64_t clamp(uint64_t Number, uint64_t Least, uint64_t Most) {
  return Number < Least ? Least : Number > Most ? Most : Number;
}

/// Puts the blocks behind the first \p Size bytes, and returns the whole size.
static uint64_t layOutBlocks(struct CounterFileHeader *Layout, uint64_t Size) {
  uint64_t Length =
      Layout->NumCounters + clamp(Layout->NumValues / 16, 0, MaxHotValues / 2);
  uint64_t Bytes =
      __builtin_align_up(Length * sizeof(uint64_t), BlockAlignment);
  Layout->BlocksOffset = __builtin_align_up(Size, BlockAlignment);
  Layout->BlockLength = Bytes / sizeof(uint64_t);
  Layout->NumBlocks =
      clamp(RoomForBlocks / Bytes, MinBlocks, CounterFileMaxBlocks);
  return Layout->BlocksOffset + Layout->NumBlocks * Bytes;
}

/// Reads the sections. The module is known by all that its files say about it,
/// so it needs no build ID.
static void measure(struct Module *M, struct Code Code) {
  struct CounterFileHeader *Layout = &M->Layout;
  M->Data = START_OF("__llvm_prf_data");
  M->SectionCounters = START_OF("__llvm_prf_cnts");
  M->Names = START_OF("__llvm_prf_names");
  Layout->NumFunctions =
      (struct ProfileData *)STOP_OF("__llvm_prf_data") - M->Data;
  Layout->NumCounters =
      (uint64_t *)STOP_OF("__llvm_prf_cnts") - M->SectionCounters;
  Layout->NamesSize = (char *)STOP_OF("__llvm_prf_names") - M->Names;
  Layout->Version = findVersion(M);

  uint64_t Hash = mix(mix(Layout->Version, Layout->NumCounters),
                      mix(Layout->NamesSize, Code.Size));
  uint64_t Wanted = 0, NextCounter = 0;
  for (uint64_t I = 0; I != Layout->NumFunctions; ++I) {
    const struct ProfileData *Data = M->Data + I;
    uint64_t First = firstCounter(M, I),
             Shape = First << 32 | Data->NumCounters;
    for (int Kind = 0; Kind != CounterFileValueKinds; ++Kind)
      Shape = Shape * 65599 + Data->NumSites[Kind];
    Hash = mix(Hash, mix(mix(Data->NameHash, Data->CFGHash), Shape));
    // Value sites are a small part of the counters, and most see few values.
    // Further copies of an inline function point back to the first's counters.
    if (First >= NextCounter) {
      NextCounter = First + Data->NumCounters;
      Wanted += Data->NumCounters + 4;
    }
  }
  for (Layout->NumValues = 1 << 14; Layout->NumValues < Wanted;)
    Layout->NumValues *= 2;
  M->Storage.Size = layOutBlocks(
      Layout,
      sizeof(*M->Header) + Layout->NumFunctions * sizeof(*M->Functions) +
          Layout->NumCounters * (sizeof(*M->Counters) + sizeof(*M->Kept)) +
          Layout->NumValues * (sizeof(*M->Values) + sizeof(*M->Kept)) +
          Layout->NamesSize);
  M->Storage.Module = Hash;
}

static void addTargets(const struct Module *M) {
  uint64_t Count = 0;
  for (uint64_t I = 0; I != M->Layout.NumFunctions; ++I)
    Count += M->Data[I].Address != 0;
  struct TargetTable *Table =
      M->Targets ? reserveTargets(M->Targets, Count) : NULL;
  for (uint64_t I = 0; Table && I != M->Layout.NumFunctions; ++I)
    addTarget(Table, M->Data[I].Address, M->Data[I].NameHash);
  // An address may have meant another function until now.
  for (struct Mapping *Other = Table ? M->Targets->Mappings : NULL; Other;
       Other = Other->Next)
    if (Other->Threads->Seed)
      forgetValues(Other->Threads);
}

/// Takes over what an earlier load of the same module has left.
static struct Mapping *reuseMapping(const struct Module *M) {
  struct Mapping *Old = M->Targets ? M->Targets->Mappings : NULL;
  while (Old &&
         (Old->IsInUse || Old->Module != mix(M->Storage.Module, COUNTS_HASH)))
    Old = Old->Next;
  if (!Old)
    return NULL;
  moveSection(Old->Threads,
              (intptr_t)M->SectionCounters - (intptr_t)Old->SectionCounters);
  Old->SectionCounters = M->SectionCounters;
  Old->IsInUse = 1;
  return Old;
}

static struct Mapping *createMapping(const struct Module *M) {
  struct Mapping *New = M->Targets ? allocate(sizeof(*New)) : NULL;
  if (!New)
    return NULL;
  New->Threads = createThreads(&New->IsWipedByFork);
  if (!New->Threads)
    return NULL;
  New->Module = mix(M->Storage.Module, COUNTS_HASH);
  New->Header = M->Header;
  New->SectionCounters = M->SectionCounters;
  New->IsInUse = 1;
  New->Next = M->Targets->Mappings;
  return M->Targets->Mappings = New;
}

static void openStorage(struct Module *M) {
  struct Code Code = findCode((uintptr_t)serve);
  measure(M, Code);
  if (!M->Layout.NumFunctions)
    return;
  if ((uint32_t)M->Layout.Version != RawVersion) {
    reportLoss(CounterLossVersion);
    return;
  }
  M->Targets = findTargets();
  M->Mapping = reuseMapping(M);
  long Address =
      M->Mapping ? (long)M->Mapping->Header : mapStorage(&M->Storage);
  if (Address < 0) {
    reportLoss(-Address);
    return;
  }
  M->Header = (struct CounterFileHeader *)Address;
  M->Functions = (struct CounterFileFunction *)(M->Header + 1);
  M->Counters = (uint64_t *)(M->Functions + M->Layout.NumFunctions);
  M->Values = (struct CounterFileValue *)(M->Counters + M->Layout.NumCounters);
  M->Kept = (uint64_t *)(M->Values + M->Layout.NumValues);
  M->Blocks.Header = M->Header;
  M->Blocks.FirstBias =
      Address + M->Layout.BlocksOffset - (intptr_t)M->SectionCounters;
  M->Blocks.Size = M->Layout.BlockLength * sizeof(uint64_t);
  if (!M->Mapping)
    M->Mapping = createMapping(M);
  if (!isDescribed(M)) {
    M->Layout.Resets = refersTo(Code, (const char *)reset + 1) ||
                       refersTo(Code, (const char *)dump + 1) ||
                       refersTo(Code, (const char *)discard + 1);
    describe(M);
  }
  M->Layout.Resets = M->Header->Resets;
  if (!M->Layout.Resets)
    return;
  separate(M);
  if (!M->Mapping)
    return;
  M->IsSameProcess = &M->Mapping->Threads->IsSameProcess;
  *M->IsSameProcess = 1;
}

/// Returns the records of all copies. There are none if a tool has renamed the
/// symbols at their bounds, or while those still await relocation.
static struct Copy *findCopies(struct Copy **End) {
  struct Copy *First = START_OF(COUNTER_COPIES_SECTION);
  *End = STOP_OF(COUNTER_COPIES_SECTION);
  return First <= &Own && &Own < *End ? First : NULL;
}

static void attach(int IsRelocated) {
  static struct Module M;
  struct Copy *End, *First = findCopies(&End);
  if (!*COUNTS_DIRECTORY || !First ||
      __atomic_exchange_n(&First->IsTaken, 1, __ATOMIC_ACQUIRE))
    return;
  openStorage(&M);
  addTargets(&M);
  M.HasTargets = IsRelocated;
  for (struct Copy *C = First; C != End; ++C) {
    if (M.Header)
      C->Bias = (intptr_t)M.Counters - (intptr_t)M.SectionCounters;
    C->PastCounters = M.SectionCounters + M.Layout.NumCounters;
    __atomic_store_n(&C->Module, &M, __ATOMIC_RELEASE);
    __atomic_store_n(&C->IsSettled, !M.IsSameProcess, __ATOMIC_RELEASE);
  }
  if (M.Header)
    sweepSection(&M);
}

static NOINLINE void settle(void) {
  struct Module *M = __atomic_load_n(&Own.Module, __ATOMIC_ACQUIRE);
  if (!M)
    attach(/*IsRelocated=*/0);
  else if (M->IsSameProcess && !*M->IsSameProcess &&
           !__atomic_exchange_n(M->IsSameProcess, 1, __ATOMIC_RELAXED))
    separate(M);
}

/// Functions that count atomically call this first, so counting starts with no
/// constructor, and a forked child is noticed with no handler. Of the names
/// that LLVM allows for such a call, this one is not used on Linux.
WEAK void enter(void) __asm__(COUNTER_ENTRY_HOOK);
void enter(void) {
  if (__builtin_expect(!__atomic_load_n(&Own.IsSettled, __ATOMIC_ACQUIRE), 0))
    settle();
}

/// Returns the module, if it is counting.
static struct Module *activeModule(void) {
  if (__builtin_expect(!__atomic_load_n(&Own.IsSettled, __ATOMIC_ACQUIRE), 0))
    settle();
  struct Module *M = __atomic_load_n(&Own.Module, __ATOMIC_ACQUIRE);
  return M && M->Header ? M : NULL;
}

/// Shows \p T to the instrumented code, or with null makes it count atomically.
static void publishThreads(struct Threads *T) {
  struct Copy *End;
  for (struct Copy *C = findCopies(&End); C && C != End; ++C) {
    if (T)
      C->FirstBias = T->First.Bias;
    __atomic_store_n(&C->Threads, T, __ATOMIC_RELEASE);
  }
}

/// Returns the bias of the calling thread, or 0 if it must count atomically.
static NOINLINE intptr_t ownBias(const struct Module *M) {
  struct Threads *T = __atomic_load_n(&Own.Threads, __ATOMIC_ACQUIRE);
  intptr_t Bias = M && T ? findBias(T, M->Blocks) : 0;
  if (Bias && reserveFirst(T, Bias)) {
    publishThreads(T);
    __atomic_store_n(&T->First.Pointer, threadPointer(), __ATOMIC_RELEASE);
  }
  return Bias;
}

static NOINLINE __attribute__((used)) intptr_t update(uint64_t *Counter,
                                                      uint64_t Step) {
  intptr_t Bias = ownBias(activeModule());
  if (Bias)
    addToOwn(Counter, Bias, Step);
  else
    add((uint64_t *)((char *)Counter + Own.Bias), Step);
  return Bias;
}

WEAK void updateHook(void) __asm__(COUNTER_UPDATE_HOOK);
__attribute__((naked)) void updateHook(void) {
  __asm__(UPDATE_HOOK_BODY("update"));
}

/// Keeps the saving of registers out of its caller.
static NOINLINE KEEPS_REGISTERS void updateAside(uint64_t *Counter,
                                                 uint64_t Step) {
  update(Counter, Step);
}

WEAK KEEPS_REGISTERS void updateCold(uint64_t *Counter,
                                     uint64_t Step) __asm__(COUNTER_COLD_HOOK);
KEEPS_REGISTERS void updateCold(uint64_t *Counter, uint64_t Step) {
  const struct Threads *T = __atomic_load_n(&Own.Threads, __ATOMIC_ACQUIRE);
  intptr_t Bias = T ? guessBias(T) : 0;
  if (Bias)
    addToOwn(Counter, Bias, Step);
  else
    updateAside(Counter, Step);
}

/// A library attaches when it is loaded, since the program may have shut itself
/// in by its first call.
__attribute__((constructor(101))) static void start(void) {
  attach(/*IsRelocated=*/1);
}

/// By now every copy has had its turn, and every address is relocated.
__attribute__((constructor(102))) static void confirm(void) {
  static int IsReported;
  if (!*COUNTS_DIRECTORY)
    return;
  struct Module *M = Own.Module;
  if (!M && !IsReported++)
    reportLoss(CounterLossNoSections);
  if (M && !M->HasTargets++)
    addTargets(M);
  if (M && !Own.Threads && M->Mapping && M->Mapping->IsWipedByFork &&
      hasThreadPointer())
    publishThreads(M->Mapping->Threads);
}

/// Saves the counts of code that was compiled not to use the bias, and leaves
/// the mapping to the next load. What still runs counts atomically.
__attribute__((destructor(101))) static void finish(void) {
  struct Module *M = Own.Module;
  if (!M || !M->Header || M->IsFinished++)
    return;
  sweepSection(M);
  struct Threads *T = Own.Threads;
  publishThreads(NULL);
  if (T)
    releaseBlock(T, M->Blocks);
  if (M->Mapping)
    M->Mapping->IsInUse = 0;
}

static NOINLINE int serve(enum Request Request) {
  struct Module *M = activeModule();
  // Counts that nothing will reset are as good as written.
  if (!M || (Request == Write && !M->Process))
    return 0;
  // The request or the fork was not foreseen, so some counts are not apart.
  int IsLate = M->Process != SYSTEM_CALL(SysGetpid);
  if (IsLate)
    separate(M);
  if (!M->OwnsFile || (IsLate && (Request == Reset || Request == Discard)))
    reportLoss(CounterLossSharedReset);
  if (!M->OwnsFile)
    return 0;
  sweepSection(M);
  clearLiveCounts(M, !M->HasDumped && (Request == Dump || Request == Write));
  if (Request != Write)
    M->Header->Dumped = M->HasDumped = Request != Reset;
  return 0;
}

/// Returns the slot that counts \p Value, or null if the table is too full.
static struct CounterFileValue *findValue(const struct Module *M,
                                          const struct ProfileData *Data,
                                          uint32_t Site, uint64_t Value) {
  uint64_t Function = Data - M->Data;
  uint64_t Key = mix(Function << 32 | Site, Value) | 1ull << 63;
  for (uint64_t Probe = 0; Probe != MaxProbes; ++Probe) {
    struct CounterFileValue *Slot =
        M->Values + ((Key + Probe) & (M->Layout.NumValues - 1));
    uint64_t Owner = __atomic_load_n(&Slot->Key, __ATOMIC_RELAXED);
    if (!Owner &&
        __atomic_compare_exchange_n(&Slot->Key, &Owner, Key, 0,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      Slot->Function = Function;
      Slot->Site = Site;
      Slot->Value = Value;
      Owner = Key;
    }
    if (Owner == Key)
      return Slot;
  }
  return NULL;
}

/// Returns the index of \p Slot in each block, or 0 if it is not to have one.
static uint64_t placeOf(const struct Module *M, struct CounterFileValue *Slot) {
  uint64_t Place = __atomic_load_n(&Slot->Place, __ATOMIC_RELAXED);
  uint64_t Room = M->Layout.BlockLength - M->Layout.NumCounters;
  uint32_t *NumHot = &M->Header->NumHotValues;
  if (Place ||
      __atomic_load_n(&Slot->Count, __ATOMIC_RELAXED) < HotValueCount ||
      __atomic_load_n(NumHot, __ATOMIC_RELAXED) >= Room)
    return Place;
  uint64_t Index = __atomic_fetch_add(NumHot, 1, __ATOMIC_RELAXED);
  if (Index < Room)
    __atomic_compare_exchange_n(&Slot->Place, &Place,
                                M->Layout.NumCounters + Index, 0,
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return __atomic_load_n(&Slot->Place, __ATOMIC_RELAXED);
}

static NOINLINE void countRareValue(uint64_t Value,
                                    const struct ProfileData *Data,
                                    uint32_t Site, int IsTarget) {
  const struct Module *M = activeModule();
  if (!M)
    return;
  intptr_t Bias = ownBias(M);
  uint64_t Hash =
      Bias ? hashOfValue(M->Mapping->Threads, Value, Data, Site) : 0;
  struct CounterFileValue *Slot = findValue(
      M, Data, Site, IsTarget ? nameOfTarget(M->Targets, Value) : Value);
  uint64_t Place = Slot && Bias ? placeOf(M, Slot) : 0;
  if (!Place) {
    add(Slot ? &Slot->Count : &M->Header->DroppedValues, 1);
    return;
  }
  addToOwn(M->SectionCounters + Place, Bias, 1);
  __atomic_store_n(M->Mapping->Threads->Recent + (Hash >> (64 - RecentBits)),
                   Hash + Place - M->Layout.NumCounters, __ATOMIC_RELAXED);
}

static inline void countValue(uint64_t Value, const struct ProfileData *Data,
                              uint32_t Site, int IsTarget) {
  const struct Threads *T = __atomic_load_n(&Own.Threads, __ATOMIC_ACQUIRE);
  intptr_t Bias = T ? guessBias(T) : 0;
  if (__builtin_expect(Bias != 0, 1)) {
    uint64_t Hash = hashOfValue(T, Value, Data, Site);
    uint64_t Index = __atomic_load_n(T->Recent + (Hash >> (64 - RecentBits)),
                                     __ATOMIC_RELAXED) -
                     Hash;
    if (__builtin_expect(Index < MaxHotValues, 1)) {
      addToOwn(Own.PastCounters + Index, Bias, 1);
      return;
    }
  }
  countRareValue(Value, Data, Site, IsTarget);
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
WEAK void __llvm_profile_instrument_target(uint64_t Target,
                                           struct ProfileData *Data,
                                           uint32_t Site) {
  countValue(Target, Data, Site, /*IsTarget=*/1);
}

/// Sizes fall in clang's buckets: 0 to 8, each power of two up to 512, and the
/// ranges between and above those, named by their first size.
WEAK void __llvm_profile_instrument_memop(uint64_t Size,
                                          struct ProfileData *Data,
                                          uint32_t Site) {
  if (Size > 512)
    Size = 513;
  else if (Size > 8 && (Size & (Size - 1)))
    Size = (1ull << (63 - __builtin_clzll(Size))) + 1;
  countValue(Size, Data, Site, /*IsTarget=*/0);
}

// As in clang's runtime, the interface acts on the module that calls it.
#define SAME_AS(Function) WEAK __attribute__((alias(#Function)))
SAME_AS(reset) int __llvm_profile_reset_counters(void);
SAME_AS(dump) int __llvm_profile_dump(void);
SAME_AS(discard) int __llvm_profile_set_dumped(void);
WEAK int __llvm_profile_write_file(void) { return serve(Write); }

// The rest is about raw profiles, of which there are none to name or to write.
static uint64_t nothing(void) { return 0; }
static int failure(void) { return 1; }
static const char *noName(void) { return ""; }
SAME_AS(nothing) uint64_t __llvm_profile_initialize(void);
SAME_AS(nothing) uint64_t __llvm_profile_initialize_file(void);
SAME_AS(nothing) uint64_t __llvm_profile_register_write_file_atexit(void);
SAME_AS(nothing) uint64_t __llvm_profile_set_filename(void);
SAME_AS(nothing) uint64_t __llvm_profile_set_file_object(void);
SAME_AS(nothing) uint64_t __llvm_profile_set_page_size(void);
SAME_AS(nothing) uint64_t __llvm_profile_is_continuous_mode_enabled(void);
SAME_AS(nothing) uint64_t __llvm_profile_enable_continuous_mode(void);
SAME_AS(nothing) uint64_t __llvm_profile_disable_continuous_mode(void);
SAME_AS(nothing) uint64_t __llvm_profile_get_size_for_buffer(void);
SAME_AS(failure) int __llvm_profile_check_compatibility(void);
SAME_AS(failure) int __llvm_profile_merge_from_buffer(void);
SAME_AS(noName) const char *__llvm_profile_get_filename(void);
SAME_AS(noName) const char *__llvm_profile_get_path_prefix(void);

// A program that writes its own profile resets afterwards, and relies on this.
WEAK int __llvm_profile_write_buffer(char *Buffer) { return serve(Write); }

extern intptr_t __llvm_profile_counter_bias
    __attribute__((alias("Own"), visibility("hidden")));
extern struct Copy Record __asm__(COUNTER_RECORD) WEAK
    __attribute__((alias("Own")));

/// This keeps clang's runtime out of a link that asks for it.
WEAK int __llvm_profile_runtime;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
