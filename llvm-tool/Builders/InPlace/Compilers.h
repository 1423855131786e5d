//===- Compilers.h - Which clang builds a project in place ----------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_COMPILERS_H
#define LLVM_PGO_BUILDERS_INPLACE_COMPILERS_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm::pgo {

struct Compilers {
  /// The paths of clang for C and for C++.
  std::vector<std::string> Paths;
  /// The first, with the flags that the user has given it.
  std::vector<std::string> Command;

  /// The clang in the command \p Words, which may begin with a launcher.
  static Expected<Compilers> named(ArrayRef<std::string> Words);

  /// The clang that CC or CXX names, in the shell commands \p Commands or in
  /// the environment; or else the newest one. Where they name it by a path, no
  /// shim would see it, so they get its name alone if PATH has it.
  static Expected<Compilers> choose(ArrayRef<std::string *> Commands);
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_COMPILERS_H
