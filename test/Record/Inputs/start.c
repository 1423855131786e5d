// start <way> <user ID> <program>: becomes the user, unless that is "-", and
// starts the program in one of libc's ways.

#include "work.h"
#include <fcntl.h>
#include <spawn.h>

int main(int Argc, char **Argv) {
  const char *Way = Argv[1], *Path = Argv[3];
  char **Words = Argv + 3;
  if (strcmp(Argv[2], "-"))
    assert(!setgid(atoi(Argv[2])) && !setuid(atoi(Argv[2])));
  int Child, Status = 1;
#define WAY(Name, ...)                                                         \
  if (!strcmp(Way, #Name))                                                     \
  __VA_ARGS__
  WAY(execl, execl(Path, Path, NULL));
  WAY(execle, execle(Path, Path, NULL, environ));
  WAY(execlp, execlp(Path, Path, NULL));
  WAY(execv, execv(Path, Words));
  WAY(execve, execve(Path, Words, environ));
  WAY(execvp, execvp(Path, Words));
  WAY(execvpe, execvpe(Path, Words, environ));
  WAY(fexecve, fexecve(open(Path, O_RDONLY), Words, environ));
  WAY(syscall, syscall(SYS_execve, Path, Words, environ));
  WAY(spawn, posix_spawn(&Child, Path, NULL, NULL, Words, environ));
  WAY(spawnp, posix_spawnp(&Child, Path, NULL, NULL, Words, environ));
  WAY(system, Status = system(Path));
  WAY(popen, Status = pclose(popen(Path, "w")));
  wait(&Status);
  return Status != 0;
}
