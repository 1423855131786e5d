//===- MergePolicy.cpp - Rules that both kinds of merge follow ------------===//

#include "ProfileData/MergePolicy.h"
#include "Support/Diagnostics.h"
#include "llvm/Support/MD5.h"

using namespace llvm;
using namespace llvm::pgo;

std::vector<WeightedFile> pgo::sortInputs(ArrayRef<WeightedFile> Inputs) {
  std::vector<WeightedFile> Sorted = Inputs;
  sort(Sorted, [](const WeightedFile &A, const WeightedFile &B) {
    return std::tie(A.Path, A.Weight) < std::tie(B.Path, B.Weight);
  });
  return Sorted;
}

Error pgo::judgeFailures(std::vector<Error> Failures, size_t NumInputs,
                         FailureMode FailOn) {
  if (Failures.empty())
    return Error::success();
  bool AllFailed = Failures.size() == NumInputs;
  if (FailOn == FailureMode::Never ||
      (FailOn == FailureMode::All && !AllFailed)) {
    for (Error &E : Failures)
      reportWarning(toString(std::move(E)));
    return Error::success();
  }
  Error Result = Error::success();
  for (Error &E : Failures)
    Result = joinErrors(std::move(Result), std::move(E));
  return Result;
}

Error FunctionFilter::compile(StringRef Text, std::optional<Pattern> &Result) {
  if (Text.empty())
    return Error::success();
  // No expression starts with '?', and every name mangled by MSVC does.
  Result = {Regex(Text.starts_with("?") ? Regex::escape(Text) : Text.str()),
            std::to_string(MD5Hash(Text))};
  std::string Cause;
  if (Result->Expression.isValid(Cause))
    return Error::success();
  return makeError("'" + Text + "' is not a regular expression: " + Cause,
                   "put a backslash before each special character");
}

Expected<FunctionFilter> FunctionFilter::create(const MergeOptions &Opts) {
  FunctionFilter Filter;
  if (Error E = compile(Opts.Keep, Filter.Keep))
    return E;
  if (Error E = compile(Opts.Drop, Filter.Drop))
    return E;
  return Filter;
}

bool FunctionFilter::accepts(StringRef Name) const {
  return (!Keep || Keep->matches(Name)) && !(Drop && Drop->matches(Name));
}
