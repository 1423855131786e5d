// Code that has been running in bursts is replaced, by each route that does not
// go through libc's mprotect.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <fcntl.h>
#include <sys/ptrace.h>

enum { Size = 4096, Code = PROT_READ | PROT_EXEC };

// The page is in the file, with the value 0.
int value(void);
asm(".balign 4096; value: mov $0, %eax; ret; .balign 4096");
#define PAGE ((char *)value)

/// Maps a file with another such page at \p At, and returns its descriptor.
static int mapFile(int Value, void *At) {
  char Page[Size];
  memcpy(Page, "\xb8....\xc3", 6);
  memcpy(Page + 1, &Value, 4);
  int File = memfd_create("code", 0);
  assert(write(File, Page, Size) == Size);
  assert(rawCall(SYS_mmap, (long)At, Size, Code, MAP_PRIVATE | MAP_FIXED, File,
                 0) == (long)At);
  return File;
}

static void byMmap(int Value) { close(mapFile(Value, PAGE)); }

static void byMunmap(int Value) {
  assert(!munmap(PAGE, Size));
  byMmap(Value);
}

static void byMremap(int Value) {
  void *Other = mmap(NULL, Size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  close(mapFile(Value, Other));
  assert(mremap(Other, Size, Size, MREMAP_MAYMOVE | MREMAP_FIXED, PAGE) ==
         PAGE);
}

static void byFile(int Value) {
  static int File;
  if (!File)
    File = mapFile(0, PAGE);
  assert(pwrite(File, &Value, 4, 1) == 4);
}

static void byMemoryFile(int Value) {
  int File = open("/proc/self/mem", O_RDWR);
  assert(pwrite(File, &Value, 4, (long)PAGE + 1) == 4);
  close(File);
}

static void byDiscarding(int Value) {
  if (Value)
    byMemoryFile(Value);
  else
    assert(!madvise(PAGE, Size, MADV_DONTNEED));
}

static void byRawProtection(int Value) {
  assert(!rawCall(SYS_mprotect, (long)PAGE, Size, PROT_WRITE, 0, 0, 0));
  memcpy(PAGE + 1, &Value, 4);
  assert(!rawCall(SYS_mprotect, (long)PAGE, Size, Code, 0, 0, 0));
}

/// Has the parent write the value, as this process's tracer.
static void byTracer(int Value) {
  static int Traced;
  if (!Traced++)
    assert(!ptrace(PTRACE_TRACEME, 0, 0, 0));
  sigqueue(getpid(), SIGUSR1, (union sigval){Value});
}

static void serveUntilExit(int Child) {
  int Status;
  while (waitpid(Child, &Status, 0) == Child && WIFSTOPPED(Status)) {
    long Signal = WSTOPSIG(Status);
    if (Signal == SIGUSR1) {
      siginfo_t Info;
      assert(!ptrace(PTRACE_GETSIGINFO, Child, 0, &Info));
      assert(
          !ptrace(PTRACE_POKETEXT, Child, PAGE + 1, 0xc3L << 32 | Info.si_int));
      Signal = 0;
    }
    assert(!ptrace(PTRACE_CONT, Child, 0, Signal));
  }
  assert(Status == 0);
}

int main(void) {
  void (*Routes[])(int) = {byMmap,          byMunmap,     byMremap,
                           byFile,          byMemoryFile, byDiscarding,
                           byRawProtection, byTracer};
  for (int I = 0; I != sizeof(Routes) / sizeof(*Routes); ++I) {
    int Child = fork();
    for (int Round = 0; !Child; ++Round) {
      int Value = Round % 3;
      Routes[I](Value);
      for (int Call = 0; Call != 300000; ++Call)
        assert(value() == Value);
      if (Round == 6)
        _exit(0);
    }
    serveUntilExit(Child);
  }
}
