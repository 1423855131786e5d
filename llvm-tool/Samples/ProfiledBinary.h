//===- ProfiledBinary.h - A binary that a profile is made for -------------===//

#ifndef LLVM_PGO_SAMPLES_PROFILEDBINARY_H
#define LLVM_PGO_SAMPLES_PROFILEDBINARY_H

#include "Binary/FunctionTable.h"
#include "Binary/InstructionIndex.h"

namespace llvm::pgo {

class PseudoProbes;

struct BinaryOptions {
  std::string Path;
  /// Where its DWARF is, if not where it is looked for by default.
  std::string DebugPath = "";
  std::string PackagePath = "";
  /// Make a line-based profile even if it has pseudo probes.
  bool IgnoreProbes = false;
  /// With probes, take the functions that DWARF lacks from the symbol table.
  bool TrustSymbols = true;
};

/// All that is known of one binary. Parts are read when first needed, so only
/// one thread may use it at a time.
class ProfiledBinary {
public:
  static Expected<std::unique_ptr<ProfiledBinary>>
  open(const BinaryOptions &Opts);
  ~ProfiledBinary();

  const BinaryFile &file() const { return *File; }
  const SymbolTable &symbols() const { return Symbols; }
  InstructionIndex &instructions() { return Instructions; }
  DebugInfo &debugInfo();
  FunctionTable &functions();

  bool usesProbes() const { return UsesProbes; }
  /// Whether its discriminators are flow-sensitive ones.
  bool isFlowSensitive() const { return IsFlowSensitive; }

  /// Decodes the probes of \p Wanted, after which probes() may be called.
  Error decodeProbes(ArrayRef<const ProfiledFunction *> Wanted);
  const PseudoProbes &probes() const { return *Probes; }

  /// The profile's name for the function entered at \p Address; empty if none.
  StringRef calleeAt(uint64_t Address);

  /// The two things that a DWARF discriminator packs.
  uint32_t baseDiscriminator(uint32_t Discriminator) const;
  uint32_t duplicationFactor(uint32_t Discriminator) const;

  /// Warns of debug information that could not be read.
  void reportProblems() const;

private:
  ProfiledBinary(const BinaryOptions &Opts, std::unique_ptr<BinaryFile> File,
                 SymbolTable Symbols);
  StringRef nameOf(const FunctionTable::Part &Entry);

  BinaryOptions Opts;
  std::unique_ptr<BinaryFile> File;
  SymbolTable Symbols;
  InstructionIndex Instructions;
  bool UsesProbes, IsFlowSensitive;
  std::optional<DebugInfo> Debug;
  std::optional<FunctionTable> Functions;
  std::unique_ptr<PseudoProbes> Probes;
  DenseMap<uint64_t, StringRef> Callees;
};

using ProfiledBinaries = std::vector<std::unique_ptr<ProfiledBinary>>;

} // namespace llvm::pgo

#endif // LLVM_PGO_SAMPLES_PROFILEDBINARY_H
