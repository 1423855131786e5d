//===- ProcessTree.h - Processes and their descendants, from /proc --------===//

#ifndef LLVM_PGO_SUPPORT_PROCESSTREE_H
#define LLVM_PGO_SUPPORT_PROCESSTREE_H

#include <sys/types.h>
#include <vector>

namespace llvm::pgo {

/// The children of all of the threads of \p Parent.
std::vector<pid_t> childrenOf(pid_t Parent);

/// Whether a signal, as opposed to a debugger, has stopped \p Pid.
bool isStopped(pid_t Pid);

/// Sends \p Signal to \p Pid, which may be a group as for kill, and continues
/// it, since a stopped process runs no handler.
void signalAndContinue(pid_t Pid, int Signal);

/// Does that to each descendant of this process.
void signalDescendants(int Signal);

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_PROCESSTREE_H
