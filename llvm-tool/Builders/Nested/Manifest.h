//===- Manifest.h - What CMake says about a group -------------------------===//
//
// cmake-modules/LLVMPGOManifest.cmake writes one manifest for each group of
// targets and each configuration. Support/Records.h has the format.
//
// A nested build writes its own, in which commands and files are its own.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_MANIFEST_H
#define LLVM_PGO_BUILDERS_NESTED_MANIFEST_H

#include "Loop/Group.h"

namespace llvm::pgo {

/// What it takes to configure a project again, as the user has.
struct CMakeSettings {
  std::string Program;
  std::string Generator;
  std::string Config;
  /// Cache entries for every nested build, and for the training builds alone.
  std::vector<std::string> NestedCache;
  std::vector<std::string> TrainCache;
  /// What FetchContent and ExternalProject have downloaded and unpacked.
  std::vector<std::string> Fetched;
  std::vector<std::string> DownloadDirectories;
  /// The files of all of a nested build's targets.
  std::vector<std::string> Outputs;
  bool TrainsOnTests = false;
  /// The files in which CMake lists the tests, if training uses them.
  std::vector<std::string> TestLists;
};

/// What is due after which of the group's links.
struct LinkDuties {
  std::vector<std::string> BoltTargets;
  /// The target whose link waits for all of the group, if there is one.
  std::string LastLink;
  /// Whether that link also waits for all that training uses.
  bool VerifiesAtLink = false;
};

struct Manifest {
  /// It has no builder yet.
  Group Declared;
  Product Built;
  CMakeSettings CMake;
  LinkDuties Links;
  /// All records but the lists of objects, as one text.
  std::string Settings;

  static Expected<Manifest> read(StringRef Path);

  /// Has the workloads of a nested build use its mirror at \p Prefix, where
  /// they name a directory or a program of the build \p Outer by its real path.
  void adoptWorkloads(StringRef Prefix, const Group &Outer);
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_MANIFEST_H
