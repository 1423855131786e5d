//===- Children.cpp - The programs that a process starts ------------------===//
//
// A new program inherits what it would without the sampler. The sampler is
// taken out of LD_PRELOAD where the loader would complain that it cannot read
// it, and where it would count against a limit on memory.
//
// libc's functions call each other directly, so each needs an interposer. They
// may run in the child of a vfork, and allocate only on the stack.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Children.h"
#include "Runtime/Sampler/Limits.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/RealFunctions.h"
#include "Runtime/Sampler/System.h"
#include "Runtime/Sampler/TickSignal.h"
#include "Runtime/Sampler/Withdrawal.h"
#include <algorithm>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <string_view>
#include <unistd.h>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

/// Whether a new program could open the stub in \p Directory. access leaves out
/// the capabilities that an exec takes from a process that has changed user.
static bool canReadStub(std::string_view Directory) {
  char Path[PATH_MAX];
  constexpr std::string_view Platform = "/x86_64/";
  if (Directory.size() + Platform.size() + sizeof(PreloadName) > sizeof(Path))
    return false;
  char *End = std::copy(Directory.begin(), Directory.end(), Path);
  End = std::copy(Platform.begin(), Platform.end(), End);
  memcpy(End, PreloadName, sizeof(PreloadName));
  return !systemCall(SYS_access, Path, R_OK);
}

/// The part of \p Variable that a new program must not see, if there is one.
static std::string_view unwantedPart(const char *Variable) {
  constexpr std::string_view Prefix = "LD_PRELOAD=";
  if (strncmp(Variable, Prefix.data(), Prefix.size()) != 0)
    return {};
  const char *Value = Variable + Prefix.size();
  for (const char *Token = Value; (Token = strstr(Token, PlatformToken));) {
    const char *Begin = Token, *Name = Token + strlen(PlatformToken);
    while (Begin != Value && Begin[-1] != ':' && Begin[-1] != ' ')
      --Begin;
    if (!strncmp(Name, PreloadName, strlen(PreloadName)) &&
        (Sandboxed || hasMemoryLimit() ||
         !canReadStub({Begin, size_t(Token - Begin)}))) {
      Begin -= Begin != Value;
      return {Begin, size_t(Name + strlen(PreloadName) - Begin)};
    }
    Token = Name;
  }
  return {};
}

/// There is more than one where `record` records itself.
static void removeUnwantedParts(char *Variable) {
  for (std::string_view Part; !(Part = unwantedPart(Variable)).empty();) {
    char *Begin = const_cast<char *>(Part.data());
    memmove(Begin, Begin + Part.size(), strlen(Begin + Part.size()) + 1);
  }
}

/// Calls \p Start with \p Environment as the new program is to have it.
template <typename Starter>
static long withEnvironment(Strings Environment, Starter Start) {
  size_t Size = 0;
  while (Environment && Environment[Size])
    ++Size;
  Strings Preload = std::find_if(Environment, Environment + Size, [](char *V) {
    return !unwantedPart(V).empty();
  });
  if (Preload == Environment + Size)
    return Start(Environment);

  auto **Copy = static_cast<char **>(alloca((Size + 1) * sizeof(char *)));
  std::copy_n(Environment, Size + 1, Copy);
  size_t Length = strlen(*Preload) + 1;
  char *Variable =
      static_cast<char *>(memcpy(alloca(Length), *Preload, Length));
  removeUnwantedParts(Variable);
  Copy[Preload - Environment] = Variable;
  return Start(Copy);
}

template <typename Starter>
static long replaceProgram(Strings Environment, Starter Start) {
  return withEnvironment(Environment, [&](Strings Final) {
    ExactLimits Limits(/*ForExec=*/true);
    InheritedTickSignal Disposition;
    return Start(Final);
  });
}

static int exec(Hidden<Exec> &Real, const char *Path, Strings Arguments,
                Strings Environment) {
  return replaceProgram(Environment, [&](Strings Final) {
    return Real.get()(Path, Arguments, Final);
  });
}

/// For execl and its like. \p Rest ends with the environment if \p
/// HasEnvironment.
static int execList(Hidden<Exec> &Real, const char *Path, const char *First,
                    va_list Rest, bool HasEnvironment) {
  size_t Size = 1;
  va_list Counted;
  va_copy(Counted, Rest);
  for (const char *Next = First; Next; Next = va_arg(Counted, const char *))
    ++Size;
  va_end(Counted);
  auto **Arguments = static_cast<char **>(alloca(Size * sizeof(char *)));
  Arguments[0] = const_cast<char *>(First);
  for (size_t I = 1; I != Size; ++I)
    Arguments[I] = va_arg(Rest, char *);
  return exec(Real, Path, Arguments,
              HasEnvironment ? va_arg(Rest, Strings) : environ);
}

static int spawn(Hidden<Spawn> &Real, pid_t *Pid, const char *Path,
                 const posix_spawn_file_actions_t *Actions,
                 const posix_spawnattr_t *Attributes, Strings Arguments,
                 Strings Environment) {
  return withEnvironment(Environment, [&](Strings Final) {
    ExactLimits Limits(/*ForExec=*/false);
    return Real.get()(Pid, Path, Actions, Attributes, Arguments, Final);
  });
}

/// system and popen take no environment, so the process's own has to change.
template <typename Type, typename... Types>
static auto runShell(Hidden<Type> &Real, Types... Arguments) {
  for (Strings Variable = environ; Variable && *Variable; ++Variable)
    removeUnwantedParts(*Variable);
  ExactLimits Limits(/*ForExec=*/false);
  return Real.get()(Arguments...);
}

long sampler::execute(int Directory, const char *Path, Strings Arguments,
                      Strings Environment, int Flags) {
  return replaceProgram(Environment, [&](Strings Final) {
    return Directory == AT_FDCWD && !Flags
               ? systemCall(SYS_execve, Path, Arguments, Final)
               : systemCall(SYS_execveat, Directory, Path, Arguments, Final,
                            Flags);
  });
}

// NOLINTBEGIN(readability-identifier-naming)
INTERPOSER int execve(const char *Path, Strings Arguments,
                      Strings Environment) noexcept {
  return exec(RealExec, Path, Arguments, Environment);
}

INTERPOSER int execv(const char *Path, Strings Arguments) noexcept {
  return exec(RealExec, Path, Arguments, environ);
}

INTERPOSER int execvpe(const char *Name, Strings Arguments,
                       Strings Environment) noexcept {
  return exec(RealSearchingExec, Name, Arguments, Environment);
}

INTERPOSER int execvp(const char *Name, Strings Arguments) noexcept {
  return exec(RealSearchingExec, Name, Arguments, environ);
}

#define LIST_INTERPOSER(Name, Real, HasEnvironment)                            \
  INTERPOSER int Name(const char *Path, const char *First, ...) noexcept {     \
    va_list Rest;                                                              \
    va_start(Rest, First);                                                     \
    int Result = execList(Real, Path, First, Rest, HasEnvironment);            \
    va_end(Rest);                                                              \
    return Result;                                                             \
  }

LIST_INTERPOSER(execl, RealExec, false)
LIST_INTERPOSER(execle, RealExec, true)
LIST_INTERPOSER(execlp, RealSearchingExec, false)

INTERPOSER int fexecve(int File, Strings Arguments,
                       Strings Environment) noexcept {
  return replaceProgram(Environment, [&](Strings Final) {
    return RealDescriptorExec.get()(File, Arguments, Final);
  });
}

INTERPOSER int execveat(int Directory, const char *Path, Strings Arguments,
                        Strings Environment, int Flags) noexcept {
  return withErrno(execute(Directory, Path, Arguments, Environment, Flags));
}

INTERPOSER int posix_spawn(pid_t *Pid, const char *Path,
                           const posix_spawn_file_actions_t *Actions,
                           const posix_spawnattr_t *Attributes,
                           Strings Arguments, Strings Environment) {
  return spawn(RealSpawn, Pid, Path, Actions, Attributes, Arguments,
               Environment);
}

INTERPOSER int posix_spawnp(pid_t *Pid, const char *Name,
                            const posix_spawn_file_actions_t *Actions,
                            const posix_spawnattr_t *Attributes,
                            Strings Arguments, Strings Environment) {
  return spawn(RealSearchingSpawn, Pid, Name, Actions, Attributes, Arguments,
               Environment);
}

INTERPOSER int system(const char *Command) {
  static Hidden<int(const char *)> Real("system");
  return runShell(Real, Command);
}

INTERPOSER FILE *popen(const char *Command, const char *Mode) {
  static Hidden<FILE *(const char *, const char *)> Real("popen");
  return runShell(Real, Command, Mode);
}
// NOLINTEND(readability-identifier-naming)
