//===- ObjectStore.h - What stands behind the objects that we compile -----===//
//
// The build only ever holds native objects. For each that is not plain, this
// store has the project's own command and perhaps a twin in bitcode, under the
// hash of the object's bytes. Our link finds them for an object in any archive
// and under any name, but not for one that another tool has changed.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_OBJECTSTORE_H
#define LLVM_PGO_DRIVER_OBJECTSTORE_H

#include "Driver/BuildCommand.h"

namespace llvm::pgo {

/// What decides, with the other inputs of a link, whether a twin may be used.
struct TwinTraits {
  enum ConstructorKind { None, OnlyStreams, Others };

  /// ThinLTO tells static functions and variables apart by this.
  std::string ModuleName;
  /// Another file could inline a function that finds errno or the thread's ID.
  bool ExposesErrno = false;
  bool HasFloatingPoint = false;
  /// It has code for a processor that fuses a multiplication and an addition,
  /// or such a pair in code for one that does not.
  bool Fuses = false, HasUnfused = false;
  /// What it runs at start-up or exit. Older versions of libstdc++ have each
  /// file that includes <iostream> set up the standard streams.
  ConstructorKind Constructors = None;
  /// The global variables that its own code does not use.
  std::vector<std::string> UnusedVariables;
};

struct StoredObject {
  /// What compiles it plainly, and where.
  BuildCommand Plain;
  std::string Directory;
  /// The path of its twin, if it has one.
  std::string Twin;
  TwinTraits Traits;
};

class ObjectStore {
public:
  explicit ObjectStore(StringRef PlanDirectory);

  static std::string keyOf(StringRef ObjectBytes);

  /// \p Twin is the bitcode, or empty.
  Error add(StringRef Key, const BuildCommand &Plain, StringRef Twin,
            const TwinTraits &Traits) const;
  std::optional<StoredObject> find(StringRef Key) const;
  void remove(StringRef Key) const;

private:
  std::string Directory;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_OBJECTSTORE_H
