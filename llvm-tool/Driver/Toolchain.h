//===- Toolchain.h - What a compiler and its linker can do ----------------===//

#ifndef LLVM_PGO_DRIVER_TOOLCHAIN_H
#define LLVM_PGO_DRIVER_TOOLCHAIN_H

#include "Driver/Flags.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// A compiler, with the flags that choose its target and its linker.
class Toolchain {
public:
  static constexpr unsigned OldestClang = 19;
  static constexpr unsigned NewestClang = 22;

  explicit Toolchain(std::vector<std::string> Command)
      : Command(std::move(Command)) {}

  /// The path of the newest clang in PATH that we drive. \p Driver is "clang"
  /// or "clang++".
  static Expected<std::string> findClang(StringRef Driver = "clang");

  /// Fails unless this is a clang that we drive, for a target that we support.
  /// Returns its major version.
  Expected<unsigned> checkCompiler() const;

  /// Fails unless a program links with \p LTO, naming the package to install.
  Error checkLinker(LTOKind LTO, unsigned Version) const;

  static std::string pluginPath();
  /// The path of our pass plug-in, or "" unless this compiler has the LLVM that
  /// it was built for.
  Expected<std::string> usablePlugin() const;

private:
  std::vector<std::string> with(std::initializer_list<std::string> More) const;

  std::vector<std::string> Command;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_TOOLCHAIN_H
