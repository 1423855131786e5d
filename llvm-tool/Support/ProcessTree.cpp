//===- ProcessTree.cpp - Processes and their descendants, from /proc ------===//

#include "Support/ProcessTree.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include <csignal>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

std::vector<pid_t> pgo::childrenOf(pid_t Parent) {
  std::vector<pid_t> Children;
  for (StringRef Thread : listFiles("/proc/" + Twine(Parent) + "/task", ""))
    if (auto List = MemoryBuffer::getFileAsStream(Thread + "/children"))
      for (StringRef Word : split((*List)->getBuffer(), ' '))
        if (pid_t Pid; to_integer(Word, Pid))
          Children.push_back(Pid);
  return Children;
}

bool pgo::isStopped(pid_t Pid) {
  auto Status = MemoryBuffer::getFileAsStream("/proc/" + Twine(Pid) + "/stat");
  return Status && (*Status)->getBuffer().rsplit(')').second.starts_with(" T");
}

void pgo::signalAndContinue(pid_t Pid, int Signal) {
  kill(Pid, Signal);
  kill(Pid, SIGCONT);
}

void pgo::signalDescendants(int Signal) {
  // All are found first: the children of one that ends get another parent.
  std::vector<pid_t> Found = childrenOf(getpid());
  for (size_t I = 0; I != Found.size(); ++I)
    append_range(Found, childrenOf(Found[I]));
  for (pid_t Pid : reverse(Found))
    signalAndContinue(Pid, Signal);
}
