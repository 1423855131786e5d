//===- Preset.h - What a configure preset of CMake's says -----------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_PRESET_H
#define LLVM_PGO_BUILDERS_NESTED_PRESET_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

struct Preset {
  /// It is empty if the preset names none.
  std::string BinaryDir;
  StringMap<std::string> Variables;
  /// The whole environment that CMake configures in.
  StringMap<std::string> Environment;

  /// Has \p CMake work it out, with inheritance and macros, and writes nothing
  /// to the project.
  static Expected<Preset> read(StringRef CMake, StringRef SourceDir,
                               StringRef Name);
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_PRESET_H
