//===- ProfileOptions.cpp - What merge, show and overlap share ------------===//

#include "Commands/ProfileOptions.h"
#include "Support/Diagnostics.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

cl::ValuesClass pgo::profileKindValues() {
  return cl::values(
      clEnumValN(ProfileKind::Instr, "instr", "From instrumentation (default)"),
      clEnumValN(ProfileKind::Sample, "sample", "From sampling"));
}

cl::OptionCategory &pgo::instrOptions() {
  static cl::OptionCategory Category("Options for instrumented profiles");
  return Category;
}

cl::OptionCategory &pgo::sampleOptions() {
  static cl::OptionCategory Category("Options for sample profiles");
  return Category;
}

Error pgo::refuseOtherKindsOptions(Command &Sub, ProfileKind Kind) {
  bool IsSample = Kind == ProfileKind::Sample;
  cl::OptionCategory &Other = IsSample ? instrOptions() : sampleOptions();
  for (const auto &Entry : Sub.OptionsMap)
    if (const cl::Option *Option = Entry.second;
        Option->getNumOccurrences() && is_contained(Option->Categories, &Other))
      return makeError(
          "--" + Option->ArgStr +
              (IsSample ? " does not go with --sample" : " needs --sample"),
          "'llvm-pgo " + Sub.getName() +
              " --help' lists the options for each kind of profile");
  return Error::success();
}

Error pgo::refuseOverwriting(ArrayRef<StringRef> Profiles, StringRef Output) {
  for (StringRef Profile : Profiles)
    if (sys::fs::equivalent(Profile, Output))
      return makeFileError(Output, "the output would replace the profile",
                           "name another file with -o");
  return Error::success();
}
