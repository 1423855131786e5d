//===- Settings.cpp - What the loop tells the shims -----------------------===//

#include "Builders/InPlace/Settings.h"
#include "Support/Files.h"
#include "Support/Records.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr std::pair<StringLiteral, bool Settings::*> Switches[] = {
    {"replaces-others", &Settings::ReplacesOthers},
    {"checked-in", &Settings::HasCheckedInProfile},
    {"all-links", &Settings::ChoosesAllLinks},
    {"bolt", &Settings::HasBolt}};
static constexpr std::pair<StringLiteral, std::vector<std::string> Settings::*>
    Lists[] = {{"compilers", &Settings::Compilers},
               {"targets", &Settings::Targets},
               {"excluded", &Settings::Excluded}};

Expected<Settings> Settings::read(StringRef StateDirectory) {
  Settings Result;
  if (Error E =
          readRecords(pathIn(StateDirectory, "settings"), [&](const Record &R) {
            if (R.Key == "binary-dir")
              Result.BinaryDir = R[0];
            for (auto [Key, Switch] : Switches)
              if (Key == R.Key)
                Result.*Switch = R[0] == "1";
            for (auto [Key, List] : Lists)
              if (Key == R.Key)
                Result.*List = R.from(0);
          }))
    return E;
  return Result;
}

Error Settings::save(StringRef StateDirectory) const {
  RecordWriter Out;
  Out.add("binary-dir") << BinaryDir;
  for (auto [Key, Switch] : Switches)
    Out.add(Key) << (this->*Switch ? "1" : "0");
  for (auto [Key, List] : Lists)
    Out.add(Key) << this->*List;
  return Out.save(pathIn(StateDirectory, "settings"));
}

Focus Focus::read(StringRef StateDirectory) {
  Focus Result;
  consumeError(
      readRecords(pathIn(StateDirectory, "focus"), [&](const Record &R) {
        (R.Key == "cold" ? Result.ColdCompiles : Result.UnusedLinks)
            .emplace(R[0]);
      }));
  return Result;
}

Error Focus::save(StringRef StateDirectory) const {
  RecordWriter Out;
  for (const std::string &ID : ColdCompiles)
    Out.add("cold") << ID;
  for (const std::string &Output : UnusedLinks)
    Out.add("unused") << Output;
  return Out.save(pathIn(StateDirectory, "focus"));
}
