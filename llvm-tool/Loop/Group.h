//===- Group.h - Programs and libraries that share a profile --------------===//

#ifndef LLVM_PGO_LOOP_GROUP_H
#define LLVM_PGO_LOOP_GROUP_H

#include "Loop/Builder.h"
#include "Loop/Policy.h"
#include "Loop/Product.h"
#include "Loop/TuningFile.h"

namespace llvm::pgo {

struct Group {
  /// The name of its first target.
  std::string Name;
  /// The directory that holds all that the loop writes.
  std::string Directory;
  std::string SourceDir;
  std::string BinaryDir;
  /// A compiler, with the flags that choose its target and its linker.
  std::vector<std::string> Compiler;
  /// The compilers of C and of C++, as the build's commands name them.
  std::vector<std::string> CompilerPaths;
  bool HasLinkerScript = false;

  Policy Wanted;
  /// The policy's mode, or else what the tuning file says.
  Variant Chosen;
  Builder *Builds = nullptr;

  /// Sets Chosen.
  Error choose();
  /// This group, built in another way.
  Group with(const Variant &Other) const;

  std::string path(const Twine &File) const;
  /// Where what training printed is kept, for verification.
  std::string transcriptFile() const { return path("transcript"); }
  /// Where the result of a search is kept.
  std::string tuningFile() const;
  /// The profile that training leaves.
  std::string trainedProfile() const;
  /// The checked-in profile, or else the trained one.
  std::string profile() const;

  /// Prints a line of progress about this group.
  void announce(const Twine &Message) const;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_GROUP_H
