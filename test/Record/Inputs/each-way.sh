#!/bin/sh
# each-way.sh <user ID> <program>: has ./start start the program in each way.
set -e
for way in execl execle execlp execv execve execvp execvpe fexecve syscall \
  spawn spawnp system popen; do
  ./start "$way" "$@"
done
