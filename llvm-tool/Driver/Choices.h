//===- Choices.h - What helps one program and hurts the next --------------===//
//
// Mode tune tries each of these. Users check their names in, so a name is never
// dropped from the table or given another meaning.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_CHOICES_H
#define LLVM_PGO_DRIVER_CHOICES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace llvm::pgo {

struct Choice {
  enum KindType {
    /// Options of the code generator. Under LTO they take only a new link, and
    /// they never outdate a context-sensitive profile.
    CodeGen,
    /// A flag of the link that runs LTO.
    Link,
    Optimizer,
    /// Options of our pass plug-in, which not every clang can load.
    Plugin,
    FullLTO,
  };

  StringLiteral Name;
  KindType Kind;
  /// Separated by spaces.
  StringLiteral Options;

  bool onlyLinks() const { return Kind == CodeGen || Kind == Link; }
  bool isForX86() const { return Options.starts_with("-x86-"); }
};

ArrayRef<Choice> choices();
/// Ignores case, and returns null if no choice has the name.
const Choice *findChoice(StringRef Name);

/// What is added to the default flags.
struct Tuning {
  std::vector<const Choice *> Choices;
  /// Positions of branches, as Analysis/BranchPrediction.h gives them.
  std::vector<std::string> Unpredictable;

  bool has(Choice::KindType Kind) const {
    return any_of(Choices, [&](const Choice *C) { return C->Kind == Kind; });
  }
  bool empty() const { return Choices.empty() && Unpredictable.empty(); }
};

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_CHOICES_H
