//===- Planning.h - Writing the driver's plan for a stage -----------------===//

#ifndef LLVM_PGO_LOOP_PLANNING_H
#define LLVM_PGO_LOOP_PLANNING_H

#include "Loop/Group.h"

namespace llvm::pgo {

/// Our pass plug-in, or "" unless the group's compiler can load it.
Expected<std::string> findPlugin(const Group &G);

/// The name of the directory, in that of \p G, where \p Step is built.
StringRef directoryFor(const Group &G, Stage Step);

/// The list of the notes that the first training build's objects last had.
std::string trainingNotes(const Group &G);

/// Writes the plan for \p Step of the group \p G into \p Directory. A stage
/// that reads a profile gets \p Profile. Builds depend on these files, so each
/// changes only if it must.
Error writePlan(const Group &G, StringRef Directory, Stage Step,
                StringRef Profile);

/// \p Profile, with the names that the plan in \p Directory gives functions.
std::string asNamedIn(StringRef Directory, StringRef Profile);

/// Once the training build \p Built has compiled each file, this finds the
/// static functions that share a name. It removes the objects in which they do
/// not have names of their own yet, and returns whether there were any.
Expected<bool> separateNamesakes(const Product &Built, Mode Method);

/// An option of the project's for which no file of the group is trained, or "".
std::string optionLeavingAllAlone(const Product &Built);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_PLANNING_H
