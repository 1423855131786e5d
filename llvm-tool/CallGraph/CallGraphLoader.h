//===- CallGraphLoader.h - A call graph from any kind of file -------------===//

#ifndef LLVM_PGO_CALLGRAPH_CALLGRAPHLOADER_H
#define LLVM_PGO_CALLGRAPH_CALLGRAPHLOADER_H

#include "Binary/XRayMap.h"
#include "CallGraph/CallGraphFromXRay.h"

namespace llvm::pgo {

struct CallGraphSources {
  /// XRay traces, gmon files, recordings or sample profiles: all of one kind,
  /// which their contents tell.
  std::vector<std::string> Files;
  /// The program, and for recordings its libraries.
  std::vector<std::string> Binaries;
  XRayMapPaths XRayObjects;
  XRayGraphOptions XRay;
};

/// The sum of the files.
Expected<CallGraph> loadCallGraph(const CallGraphSources &Sources);

} // namespace llvm::pgo

#endif // LLVM_PGO_CALLGRAPH_CALLGRAPHLOADER_H
