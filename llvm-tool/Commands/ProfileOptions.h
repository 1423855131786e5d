//===- ProfileOptions.h - What merge, show and overlap share --------------===//

#ifndef LLVM_PGO_COMMANDS_PROFILEOPTIONS_H
#define LLVM_PGO_COMMANDS_PROFILEOPTIONS_H

#include "Commands/Command.h"

namespace llvm::pgo {

enum class ProfileKind { Instr, Sample };

/// The flags --instr and --sample, for a cl::opt<ProfileKind> without a name.
cl::ValuesClass profileKindValues();

/// The categories of options that apply to one kind of profile.
cl::OptionCategory &instrOptions();
cl::OptionCategory &sampleOptions();

/// Fails if \p Sub was given an option that does not apply to \p Kind.
Error refuseOtherKindsOptions(Command &Sub, ProfileKind Kind);

/// Fails if a listing that is written to \p Output would replace a profile.
Error refuseOverwriting(ArrayRef<StringRef> Profiles, StringRef Output);

} // namespace llvm::pgo

#endif // LLVM_PGO_COMMANDS_PROFILEOPTIONS_H
