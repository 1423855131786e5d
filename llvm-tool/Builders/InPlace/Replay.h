//===- Replay.h - Running a build's steps again, by a plan ----------------===//
//
// A training build never runs the user's build system. Its objects are variants
// of the user's, compiled by the same commands into the plan's directory, and
// its links take those in their place, even out of archives. The build that
// ships uses variants too, for objects that its build system would not compile
// again, as those of a bundled library behind a stamp file.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_REPLAY_H
#define LLVM_PGO_BUILDERS_INPLACE_REPLAY_H

#include "Builders/InPlace/Treatments.h"

namespace llvm::pgo {

/// Where the output of \p Step is, as the plan of \p T wants it.
std::string variantOf(const Treatments &T, const BuildStep &Step);

/// Brings the variants of \p Steps up to date, with \p Jobs processes. One that
/// cannot be made is missing afterwards, and a warning has said why.
/// \p OnWork is first told how many are out of date, if any is.
Error makeVariants(Treatments &T, ArrayRef<const BuildStep *> Steps,
                   unsigned Jobs, function_ref<void(size_t)> OnWork = nullptr);

/// Removes all plans' variants of the steps \p IDs.
void removeVariants(StringRef StateDirectory, ArrayRef<std::string> IDs);

/// What each of those processes does, in the step's directory.
Error replay(Treatments &T, const BuildStep &Step);

/// Runs the link or the combining \p Step as \p Command, with the variants that
/// the plan wants. Sets the step's parts and its treatment. Returns whether the
/// command succeeded; it has said why not.
Expected<bool> runWithVariants(Treatments &T, BuildStep &Step,
                               BuildCommand Command);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_REPLAY_H
