//===- Product.h - What a builder has built -------------------------------===//

#ifndef LLVM_PGO_LOOP_PRODUCT_H
#define LLVM_PGO_LOOP_PRODUCT_H

#include "Loop/Workloads.h"

namespace llvm::pgo {

/// A program or a library of the group.
struct Artifact {
  enum KindType { Executable, SharedLibrary, Archive, Objects };

  std::string Name;
  KindType Kind = Executable;
  /// It is empty for objects that are in no archive.
  std::string File;
  /// Where the workloads look for the file, if that is not where it is. A copy
  /// of it stands there while they run.
  std::vector<std::string> Places;

  bool isLinked() const { return Kind == Executable || Kind == SharedLibrary; }
};

/// One build of a group, and the commands that run it.
struct Product {
  /// The name of the group.
  std::string Name;
  /// The directory of the plan that it was built by.
  std::string Directory;
  /// The one that the group is named after comes first.
  std::vector<Artifact> Targets;
  std::vector<std::string> Objects;
  Workloads Runs;

  const Artifact *findTarget(StringRef Name) const;

  /// The executables and shared objects that hold the group's code. Without
  /// any of its own, those are the programs that the workloads use.
  std::vector<std::string> linkedFiles() const;
  /// Prints a line of progress about the group.
  void announce(const Twine &Message) const;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_PRODUCT_H
