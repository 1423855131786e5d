//===- MergePolicy.h - Rules that both kinds of merge follow --------------===//

#ifndef LLVM_PGO_PROFILEDATA_MERGEPOLICY_H
#define LLVM_PGO_PROFILEDATA_MERGEPOLICY_H

#include "ProfileData/Merge.h"
#include "llvm/Support/Regex.h"
#include <optional>

namespace llvm::pgo {

/// \p Inputs by path, so that the order on a command line decides nothing.
std::vector<WeightedFile> sortInputs(ArrayRef<WeightedFile> Inputs);

/// Returns \p Failures, one for each of \p NumInputs, if they fail the merge.
/// Otherwise reports them as warnings.
Error judgeFailures(std::vector<Error> Failures, size_t NumInputs,
                    FailureMode FailOn);

/// Chooses functions by MergeOptions::Keep and Drop.
class FunctionFilter {
public:
  static Expected<FunctionFilter> create(const MergeOptions &Opts);

  bool empty() const { return !Keep && !Drop; }
  bool accepts(StringRef Name) const;

private:
  struct Pattern {
    Regex Expression;
    /// How the name reads in a profile that holds only hashes of names.
    std::string Hashed;

    bool matches(StringRef Name) const {
      return Name == Hashed || Expression.match(Name);
    }
  };

  static Error compile(StringRef Text, std::optional<Pattern> &Result);

  std::optional<Pattern> Keep;
  std::optional<Pattern> Drop;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEDATA_MERGEPOLICY_H
