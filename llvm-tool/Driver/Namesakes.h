//===- Namesakes.h - Static functions of one name -------------------------===//
//
// Counters know a static function by its file's base name and its own, and
// samples by its own alone. Where that is ambiguous, and only there, the name
// also holds the file's path within the project. A profile so stays portable,
// and all its other names are those that clang gives by itself.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_NAMESAKES_H
#define LLVM_PGO_DRIVER_NAMESAKES_H

#include "Driver/Notes.h"
#include "Driver/Plan.h"

namespace llvm::pgo {

/// What sample profiles add to the name of a namesake in \p Source.
std::string namesakeSuffix(StringRef Source);

/// What each of \p Files needs for its static functions to get their own counts
/// when it is trained.
FileChoices findNamesakes(ArrayRef<Notes> Files, Mode Method);

/// Only our plug-in gives functions that suffix. For a compiler that cannot
/// load it, this writes the sample profile \p Profile without, if it has any,
/// and returns whether it has.
Expected<bool> joinNamesakes(StringRef Profile, StringRef Output);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_NAMESAKES_H
