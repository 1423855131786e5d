//===- ProfileOptions.h - What merge, show and overlap share --------------===//

#ifndef LLVM_PGO_COMMANDS_PROFILEOPTIONS_H
#define LLVM_PGO_COMMANDS_PROFILEOPTIONS_H

#include "Commands/Command.h"
#include "Support/Diagnostics.h"

namespace llvm::pgo {

enum class ProfileKind { Instr, Sample };

/// The flags --instr and --sample, for a cl::opt<ProfileKind> without a name.
inline cl::ValuesClass profileKindValues() {
  return cl::values(
      clEnumValN(ProfileKind::Instr, "instr", "From instrumentation (default)"),
      clEnumValN(ProfileKind::Sample, "sample", "From sampling"));
}

/// Fails with \p Reason if an option of \p Category was given to \p Sub.
inline Error refuseOptions(Command &Sub, cl::OptionCategory &Category,
                           StringRef Reason) {
  for (const auto &Entry : Sub.OptionsMap)
    if (const cl::Option *Option = Entry.second;
        Option->getNumOccurrences() &&
        is_contained(Option->Categories, &Category))
      return makeError("--" + Option->ArgStr + " " + Reason,
                       "'llvm-pgo " + Sub.getName() +
                           " --help' lists the options for each kind of "
                           "profile");
  return Error::success();
}

} // namespace llvm::pgo

#endif // LLVM_PGO_COMMANDS_PROFILEOPTIONS_H
