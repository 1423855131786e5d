//===- Group.cpp - Programs and libraries that share a profile ------------===//

#include "Loop/Group.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

Error Group::choose() {
  Chosen = {Wanted.tunes() ? Mode::CS : Wanted.Method, {}};
  if (!Wanted.tunes() || !sys::fs::exists(tuningFile()))
    return Error::success();
  auto File = readFile(tuningFile());
  if (!File)
    return File.takeError();
  return parseTuning((*File)->getBuffer(), tuningFile(), Chosen.Method,
                     Chosen.Tuned);
}

Group Group::with(const Variant &Other) const {
  Group Result = *this;
  Result.Chosen = Other;
  return Result;
}

std::string Group::path(const Twine &File) const {
  return pathIn(Directory, File);
}

std::string Group::tuningFile() const {
  const std::string &Profile = Wanted.CheckedInProfile;
  return (Profile.empty() ? path(Name) : Profile) + ".tune";
}

std::string Group::trainedProfile() const {
  return path(Name + "." + nameOf(Chosen.Method) +
              (isSampling(Chosen.Method) ? ".prof" : ".profdata"));
}

std::string Group::profile() const {
  return Wanted.CheckedInProfile.empty() ? trainedProfile()
                                         : Wanted.CheckedInProfile;
}

void Group::announce(const Twine &Message) const {
  reportProgress(Name + ": " + Message);
}
