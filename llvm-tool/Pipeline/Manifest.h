//===- Manifest.h - What CMake tells the loop about a group ---------------===//
//
// cmake-modules/LLVMPGOManifest.cmake writes one manifest for each group of
// targets and each configuration. Support/Records.h has the format.
//
// A nested build writes its own, in which commands and files are its own.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PIPELINE_MANIFEST_H
#define LLVM_PGO_PIPELINE_MANIFEST_H

#include "Driver/Flags.h"
#include "Support/Process.h"

namespace llvm::pgo {

/// A TRAIN, TRAIN_TESTS or BENCHMARK command.
struct Workload {
  enum KindType {
    /// An executable target of the project, run directly.
    Program,
    Script,
    CTest,
  };
  KindType Kind = Script;
  /// Its TimeLimit is TIMEOUT.
  ProcessSpec Command;
  double StopAfter = 0;
};

struct Manifest {
  struct Target {
    std::string Name;
    /// CMake's TYPE property.
    std::string Type;
    /// Empty for an object library.
    std::string File;

    bool isLinked() const {
      return Type != "STATIC_LIBRARY" && Type != "OBJECT_LIBRARY";
    }
  };

  /// The directory that holds the manifest, and all that the loop writes.
  std::string Directory;
  /// The first target of the group that add_pgo_target was called for.
  std::string Name;
  std::string Config;
  std::string Generator;
  std::string CMake;
  std::string SourceDir;
  std::string BinaryDir;
  std::vector<std::string> Compiler;
  /// The compilers of C and of C++, as the build's commands name them.
  std::vector<std::string> CompilerPaths;
  bool HasLinkerScript = false;
  std::vector<std::string> ConfigureEnvironment;
  /// Cache entries for every nested build, and for the training builds alone.
  std::vector<std::string> NestedCache;
  std::vector<std::string> TrainCache;

  /// Never Tune: with Tunes, this and Tuned are what the tuning file says.
  Mode Method = Mode::CS;
  bool Tunes = false;
  Tuning Tuned;
  /// The seconds that a search may take.
  double Budget = 0;
  LTOKind LTO = LTOKind::Thin;
  /// By the call or by the project, and not by default.
  bool LTOIsChosen = false;
  PassChoice Passes = PassChoice::On;
  std::string CheckedInProfile;
  bool TrainsOnTests = false;
  /// Empty unless some target has BOLT.
  std::string BoltProgram;
  std::vector<std::string> BoltTargets;
  /// The target whose link waits for all of the group, if there is one.
  std::string LastLink;
  bool Verify = true;
  /// Whether that link also waits for all that training uses.
  bool VerifiesAtLink = false;
  bool Retrain = true;
  double MaxStale = 100;
  bool Paired = false;

  /// Name comes first.
  std::vector<Target> Targets;
  std::vector<std::string> Objects;
  std::vector<Workload> Training;
  std::optional<Workload> Benchmark;
  /// The files of other targets that the workloads use.
  std::vector<std::string> Programs;
  std::vector<std::string> Depends;

  static Expected<Manifest> read(StringRef Path);

  const Target *findTarget(StringRef Name) const;

  /// Where what training printed is kept, for verification.
  std::string transcriptFile() const { return path("transcript"); }
  /// Where the result of a search is kept.
  std::string tuningFile() const;
  /// Takes Method and Tuned from there, if there is anything to take.
  Error readTuning();

  /// The executables and shared objects that hold the group's code. Without
  /// any of its own, those are the programs that the workloads use.
  std::vector<std::string> linkedFiles() const;
  std::string path(const Twine &File) const;
  /// Prints a line of progress about this group.
  void announce(const Twine &Message) const;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_MANIFEST_H
