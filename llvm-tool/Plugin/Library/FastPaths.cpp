//===- FastPaths.cpp - Inline fast paths for library calls ----------------===//
//
// No profile reaches the system's libraries, and for a few bytes the call costs
// more than the work. LLVM specializes a call for single sizes only. Here a hot
// call gets code for a whole class of easy arguments, and remains for the
// others.
//
// A fast path reads nothing outside the objects that the call is given. What it
// branches on is frozen wherever the call would accept an undefined value. Of a
// library's insides it knows only what the library's ABI fixes.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Library/Callees.h"
#include "Plugin/Library/Paths.h"
#include "Plugin/Passes.h"

using namespace llvm;
using namespace llvm::pgo;

static StringRef addFastPath(Instruction &I, FunctionAnalysisManager &FAM) {
  if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
    return addCopyPath(*Copy);
  StringRef Callee = libraryCallee(I);
  if (Callee.empty())
    return addArithmeticPath(I, FAM);
  auto &Call = cast<CallBase>(I);
  for (ArrayRef<LibraryPath> Paths :
       {characterPaths(), comparisonPaths(), mathPaths(), numberPaths(),
        streamPaths(), stringPaths(), treePaths()})
    for (const LibraryPath &Path : Paths)
      if (Path.Symbol == Callee &&
          hasSignature(*Call.getCalledFunction(), Path.Signature))
        return Path.Add(Call);
  return "";
}

PreservedAnalyses pgo::addFastPaths(Module &M, ModuleAnalysisManager &MAM) {
  return rewriteHotCode(M, MAM, "fast-paths", addFastPath);
}
