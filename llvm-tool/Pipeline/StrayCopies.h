//===- StrayCopies.h - What nested builds copy to fixed paths -------------===//
//
// A nested build runs the project's custom commands, and one of them may copy
// an instrumented program to a fixed path, or link to it from there. Such a
// command cannot be left out, as training may use the copy. So the copy stays
// for as long as a step lasts, and then gives way to the outer build's file.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PIPELINE_STRAYCOPIES_H
#define LLVM_PGO_PIPELINE_STRAYCOPIES_H

#include "Pipeline/Manifest.h"

namespace llvm::pgo {

/// Runs \p Step, and whether or not that succeeds, takes back what the nested
/// builds of \p Outer have put outside of the build directory.
Error withdrawingCopies(const Manifest &Outer, function_ref<Error()> Step);

/// Runs \p Train with the files of \p Nested where earlier steps found copies
/// of them: a build that links nothing does not copy again.
Error lendingCopies(const Manifest &Nested, function_ref<Error()> Train);

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_STRAYCOPIES_H
