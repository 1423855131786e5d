//===- EarlyCompile.h - Compiling a file before the build asks for it -----===//
//
// Only the compiler can tell whether an edit has made a profile stale, and the
// loop must know before the build starts. So the driver remembers each command
// and what it read, and the loop repeats those whose inputs have changed, into
// a directory of its own. When the build then gives the same command for the
// same inputs, the driver hands it that object, and no work is done twice.
//
// The second training build is early in the same way for cold files, which it
// compiles plainly in a mirror of the sources. It shares those objects with the
// group's later builds, wherever the mirror can have left no trace in them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_EARLYCOMPILE_H
#define LLVM_PGO_DRIVER_EARLYCOMPILE_H

#include "Driver/BuildCommand.h"
#include "Driver/Plan.h"
#include "llvm/Support/Chrono.h"

namespace llvm::pgo {

/// Remembers that \p Plain, which began at \p Start, has made its object.
Error rememberCompile(const Plan &P, const BuildCommand &Plain,
                      sys::TimePoint<> Start);

/// Compiles those of \p Objects that are out of date, and puts the paths of the
/// new objects in their places. One that does not compile stays as it is: the
/// build will say why, or first generate what is missing.
Error compileEarly(const Plan &P, MutableArrayRef<std::string> Objects);

/// Where the output of \p Plain is if it has been compiled early.
std::string earlyObject(const Plan &P, const BuildCommand &Plain);

/// If that is what \p Plain would make now, this puts it in place with its
/// depfile, and gives what the compiler printed.
Expected<std::optional<Outcome>> takeEarlyObject(const Plan &P,
                                                 const BuildCommand &Plain);

/// Removes what an early compile of \p Plain has left.
void discardEarlyObject(const Plan &P, const BuildCommand &Plain);

/// Whether another build could use the object that \p Plain makes.
bool isShareable(const Plan &P, const BuildCommand &Plain);

/// Shares the object of such a command, which began at \p Start and printed
/// \p Messages.
Error shareObject(const Plan &P, const BuildCommand &Plain, StringRef Messages,
                  sys::TimePoint<> Start);

/// Runs \p Plain, unless the object that it would make has been shared.
Expected<Outcome> runOrTakeShared(const Plan &P, const BuildCommand &Plain);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_EARLYCOMPILE_H
