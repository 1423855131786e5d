//===- LinkInputs.h - The objects that go into a link ---------------------===//

#ifndef LLVM_PGO_DRIVER_LINKINPUTS_H
#define LLVM_PGO_DRIVER_LINKINPUTS_H

#include "Driver/ObjectFiles.h"
#include "Driver/ObjectStore.h"
#include "Driver/Options.h"
#include "llvm/Object/Archive.h"

namespace llvm::pgo {

/// An object on the command line, or in an archive there.
struct LinkObject {
  /// The word of the command that brings it.
  std::string Word;
  bool IsMember = false;
  MemoryBufferRef Bytes;
  ObjectSummary Summary;
  /// It is there for an object of ours that has not been changed since.
  std::optional<StoredObject> Stored;
  /// The file that the linker is to get in its place, if any.
  std::string Replacement;

  StringRef fileName() const;
};

class LinkInputs {
public:
  LinkInputs(const LinkOptions &Options, const ObjectStore &Store);

  /// \p Command with the replacements. An archive that has any is written
  /// again, below \p Scratch.
  Expected<BuildCommand> replaceIn(BuildCommand Command,
                                   StringRef Scratch) const;

  /// In the order of the command.
  std::vector<LinkObject> Objects;
  /// An input that is a linker script, if there is one.
  std::string Script;

private:
  void read(StringRef Word, StringRef Path, const ObjectStore *Store);

  std::vector<std::unique_ptr<MemoryBuffer>> Files;
  std::vector<std::unique_ptr<object::Archive>> Archives;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_LINKINPUTS_H
