//===- Options.h - What a project's own options allow ---------------------===//
//
// LTO moves code generation to the link, where options that act in the code
// generator are lost, and hides the objects from the linker. So the tables here
// list the options that are known to survive it; any other option rules it out.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_OPTIONS_H
#define LLVM_PGO_DRIVER_OPTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace llvm::pgo {

/// An option by which the project profiles this code itself, or makes something
/// else of it than a 64-bit object; or "".
StringRef optionToLeaveAlone(ArrayRef<std::string> Args);

/// Whether the project itself asks for LTO.
bool hasOwnLTO(ArrayRef<std::string> Args);

/// Whether the project asks for debug information.
bool hasDebugInfo(ArrayRef<std::string> Args);

/// The first of the compiler's options that LTO may not honour, or "".
std::string compileOptionAgainstLTO(ArrayRef<std::string> Args);

/// Whether the options are known to make one object and its full depfile, from
/// nothing but the files in that, and to leave paths as they are.
bool isSelfContained(ArrayRef<std::string> Args);

/// The options that change how a file is optimized, and that are the same
/// wherever it is built.
std::string optionsThatShapeCode(ArrayRef<std::string> Args);

/// A word of a link command.
struct LinkWord {
  std::string Text;
  /// It was given by -Wl or -Xlinker.
  bool IsForLinker = false;
  /// It is neither an option nor the value of one.
  bool IsInput = false;

  /// Whether this is the linker's \p Option, given here with one dash.
  bool is(StringRef Option) const;
};

struct LinkOptions {
  std::vector<LinkWord> Words;
  /// The first option that LTO may not honour, or "".
  std::string AgainstLTO;

  explicit LinkOptions(ArrayRef<std::string> Args);
  std::vector<std::string> args() const;
  bool has(StringRef Option) const;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_OPTIONS_H
