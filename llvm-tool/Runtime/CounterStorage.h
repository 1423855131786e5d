//===- CounterStorage.h - Where a process counts --------------------------===//
//
// A module has a few numbered files for each user, so no file is writable for
// another. A process takes the first one that is not in use, because sharing
// cache lines is slow. Its mapping holds the lock, and no descriptor stays
// open. When all are in use, it joins others in a file that nobody locks.
//
// After a chroot, or a change of user below a private directory, the path leads
// nowhere. System V shared memory has no path, so segments then take the place
// of the files, until Driver/CounterRuntime.cpp gathers them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_COUNTERSTORAGE_H
#define LLVM_PGO_RUNTIME_COUNTERSTORAGE_H

#include "CounterFile.h"
#include "CounterSystem.h"

struct StorageRequest {
  uint64_t Module;
  uint64_t Size;
  /// A mapping to replace with one that no other process may join, or null.
  void *Replace;
};

enum { SharedSlots = 32, MaxSlots = 4096 };
enum { MaxPath = sizeof(COUNTS_DIRECTORY) + 64 };

static inline char *appendText(char *To, const char *Text) {
  while ((*To = *Text++))
    ++To;
  return To;
}

static inline char *appendHex(char *To, uint64_t Number) {
  for (int Shift = (63 - __builtin_clzll(Number | 1)) & ~3; Shift >= 0;
       Shift -= 4)
    *To++ = "0123456789abcdef"[Number >> Shift & 15];
  return To;
}

/// Opens the file whose path runs from \p Path to \p End, but for its suffix.
static inline long openFile(char *Path, char *End) {
  appendText(End, COUNTER_FILE_SUFFIX);
  return SYSTEM_CALL(SysOpenat, AT_FDCWD, Path, COUNTER_FILE_OPEN_FLAGS, 0644);
}

/// Standard error belongs to the program, so it is the last resort.
static inline void reportLoss(uint64_t Cause) {
  char Path[MaxPath];
  char *End = appendText(Path, COUNTS_DIRECTORY "/" COUNTER_LOSS_PREFIX);
  long File = openFile(Path, appendHex(End, Cause));
  static const char Message[] =
      "llvm-pgo: warning: " COUNTS_DIRECTORY
      ": cannot count: the directory is missing, or out of reach\n";
  if (File >= 0)
    SYSTEM_CALL(SysClose, File);
  else
    SYSTEM_CALL(SysWrite, STDERR_FILENO, Message, sizeof(Message) - 1);
}

/// Gives a new file its blocks, so that a full disk cannot raise SIGBUS later,
/// and the permissions that the umask took away.
static inline long prepareFile(long File, uint64_t Size) {
  struct FileStatus Status;
  long Result = SYSTEM_CALL(SysFstatat, File, "", &Status, AT_EMPTY_PATH);
  if (Result || Status.Size >= Size)
    return Result;
  if (Status.Mode != COUNTER_FILE_MODE)
    SYSTEM_CALL(SysFchmod, File, COUNTER_FILE_MODE);
  // To pass this limit would raise SIGXFSZ.
  uint64_t Limit[2];
  if (!SYSTEM_CALL(SysPrlimit, 0, RLIMIT_FSIZE, 0, Limit) && Limit[0] < Size)
    return -EFBIG;
  do
    Result = SYSTEM_CALL(SysFallocate, File, 0, 0, Size);
  while (Result == -EINTR);
  if (Result == -ENOSPC || Result == -EDQUOT)
    SYSTEM_CALL(SysFtruncate, File, 0);
  else if (Result)
    Result = SYSTEM_CALL(SysFtruncate, File, Size);
  return Result;
}

static inline uint32_t countTakenBlocks(long Address) {
  uint32_t Count = 0;
  for (int I = 0; I != CounterFileMaxBlocks; ++I)
    Count += ((struct CounterFileHeader *)Address)->IsBlockTaken[I];
  return Count;
}

/// For a process that is alone: all the owners have ended without a word.
static inline void freeBlocks(long Address) {
  for (int I = 0; I != CounterFileMaxBlocks; ++I)
    ((struct CounterFileHeader *)Address)->IsBlockTaken[I] = 0;
}

/// Closes the mapped \p File, and returns whether its locks are still held. On
/// overlayfs they are not, so there a free lock does not mean a free file.
static inline int closeAndKeepLocks(long File, char *Path, char *End) {
  // No other process locks this very byte.
  struct RangeLock Lock = {.Type = F_WRLCK, .Length = 1};
  Lock.Start = mix(SYSTEM_CALL(SysGetpid), (uintptr_t)Path) >> 2;
  long Result = SYSTEM_CALL(SysFcntl, File, F_OFD_SETLK, &Lock);
  SYSTEM_CALL(SysClose, File);
  File = Result ? Result : openFile(Path, End);
  if (File < 0)
    return 0;
  Result = SYSTEM_CALL(SysFcntl, File, F_OFD_GETLK, &Lock);
  SYSTEM_CALL(SysClose, File);
  return !Result && Lock.Type == F_WRLCK;
}

/// These two return an address, or -EAGAIN if the next slot may do. With
/// \p Join, a slot will do although it is in use.
static inline long mapFile(const struct StorageRequest *Request, uint64_t Name,
                           int Slot, int Join) {
  char Path[MaxPath];
  char *End = appendHex(appendText(Path, COUNTS_DIRECTORY "/"), Name);
  End = appendHex(appendText(End, "-"), Slot);
  long File = openFile(Path, End);
  if (File < 0)
    return File;
  long Result = Join ? 0 : SYSTEM_CALL(SysFlock, File, LOCK_EX | LOCK_NB);
  int HasLock = !Join && !Result;
  // Where there are no locks, processes can still share.
  if (Result != -EAGAIN && !Request->Replace)
    Result = 0;
  if (!Result)
    Result = prepareFile(File, Request->Size);
  if (!Result)
    Result = SYSTEM_CALL(SysMmap, Request->Replace, Request->Size,
                         PROT_READ | PROT_WRITE,
                         MAP_SHARED | (Request->Replace ? MAP_FIXED : 0), File);
  uint32_t Taken = Result >= 0 && HasLock ? countTakenBlocks(Result) : 0;
  if (!Taken) {
    SYSTEM_CALL(SysClose, File);
  } else if (closeAndKeepLocks(File, Path, End)) {
    freeBlocks(Result);
  } else if (!Request->Replace &&
             2 * Taken > ((struct CounterFileHeader *)Result)->NumBlocks) {
    SYSTEM_CALL(SysMunmap, Result, Request->Size);
    return -EAGAIN;
  }
  return Result;
}

static inline long mapSegment(const struct StorageRequest *Request,
                              uint64_t Name, int Slot, int Join) {
  Name = mix(Name, Join);
  int Key = COUNTER_SEGMENT_GATE(COUNTS_HASH) + 1 +
            (int)(mix(Name, Slot) % COUNTER_SEGMENT_SLOTS);
  long Segment = SYSTEM_CALL(SysShmget, Key, Request->Size, IPC_CREAT | 0600);
  // Keys are short, so another user or another module may have this one.
  if (Segment < 0)
    return Segment == -EACCES || Segment == -EINVAL ? -EAGAIN : Segment;
  long Address = SYSTEM_CALL(SysShmat, Segment);
  if (Address < 0)
    return Address;
  uint64_t Owner = 0;
  struct SegmentStatus Status;
  __atomic_compare_exchange_n(&((struct CounterFileHeader *)Address)->Module,
                              &Owner, Name, 0, __ATOMIC_RELAXED,
                              __ATOMIC_RELAXED);
  long Result = -EAGAIN;
  if ((!Owner || Owner == Name) &&
      (Join || (!SYSTEM_CALL(SysShmctl, Segment, IPC_STAT, &Status) &&
                Status.NumAttached == 1))) {
    if (!Join)
      freeBlocks(Address);
    if (!Request->Replace)
      return Address;
    Result = SYSTEM_CALL(SysShmat, Segment, Request->Replace, SHM_REMAP);
  }
  SYSTEM_CALL(SysShmdt, Address);
  return Result;
}

static inline long mapSlot(const struct StorageRequest *Request, int InMemory) {
  uint64_t Name =
      mix(mix(Request->Module, SYSTEM_CALL(SysGeteuid)), !Request->Replace);
  long Result = -EAGAIN;
  for (int Try = 0; Result == -EAGAIN && Try != MaxSlots; ++Try) {
    int Join = Try >= SharedSlots && !Request->Replace;
    int Slot = Try;
    if (Join)
      Slot = SharedSlots + (int)((SYSTEM_CALL(SysGetpid) + Try) % SharedSlots);
    Result = InMemory ? mapSegment(Request, Name, Slot, Join)
                      : mapFile(Request, Name, Slot, Join);
  }
  return Result;
}

/// Returns the address of shared memory that outlasts the process, or an errno
/// with its sign changed. It is never unmapped, as any thread may be counting.
static inline long mapStorage(const struct StorageRequest *Request) {
  long Result = mapSlot(Request, /*InMemory=*/0);
  if (Result >= 0 ||
      SYSTEM_CALL(SysShmget, COUNTER_SEGMENT_GATE(COUNTS_HASH)) < 0)
    return Result;
  long Address = mapSlot(Request, /*InMemory=*/1);
  return Address < 0 ? Result : Address;
}

#endif // LLVM_PGO_RUNTIME_COUNTERSTORAGE_H
