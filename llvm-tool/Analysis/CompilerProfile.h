//===- CompilerProfile.h - The form of a profile that clang is given ------===//

#ifndef LLVM_PGO_ANALYSIS_COMPILERPROFILE_H
#define LLVM_PGO_ANALYSIS_COMPILERPROFILE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// Writes that form of \p Profile, and keeps \p Output as it is if that holds
/// the same already.
Error prepareForCompiler(StringRef Profile, StringRef Output,
                         bool IsForOneFile);

} // namespace llvm::pgo

#endif // LLVM_PGO_ANALYSIS_COMPILERPROFILE_H
