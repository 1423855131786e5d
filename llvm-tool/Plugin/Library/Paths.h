//===- Paths.h - The fast paths, by the library that they stand in for ----===//
//
// Each returns what it did, as a remark would put it, or "" if it did nothing.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PLUGIN_LIBRARY_PATHS_H
#define LLVM_PGO_PLUGIN_LIBRARY_PATHS_H

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PassManager.h"

namespace llvm::pgo {

struct LibraryPath {
  StringLiteral Symbol;
  /// As hasSignature takes it.
  StringLiteral Signature;
  StringRef (*Add)(CallBase &);
};

ArrayRef<LibraryPath> characterPaths();
ArrayRef<LibraryPath> comparisonPaths();
ArrayRef<LibraryPath> mathPaths();
ArrayRef<LibraryPath> numberPaths();
ArrayRef<LibraryPath> streamPaths();
ArrayRef<LibraryPath> stringPaths();
ArrayRef<LibraryPath> treePaths();

/// For an intrinsic that copies or fills memory.
StringRef addCopyPath(MemIntrinsic &Copy);

/// For arithmetic that the back end would turn into a call.
StringRef addArithmeticPath(Instruction &I, FunctionAnalysisManager &FAM);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_LIBRARY_PATHS_H
