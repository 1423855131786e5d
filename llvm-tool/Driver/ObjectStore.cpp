//===- ObjectStore.cpp - What stands behind the objects that we compile ---===//

#include "Driver/ObjectStore.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::pgo;

/// Clang would compile a .bc file again, and not hand it to the linker.
static constexpr StringLiteral TwinSuffix = ".o";

static constexpr std::pair<StringLiteral, bool TwinTraits::*> Switches[] = {
    {"errno", &TwinTraits::ExposesErrno},
    {"floating-point", &TwinTraits::HasFloatingPoint},
    {"fuses", &TwinTraits::Fuses},
    {"unfused", &TwinTraits::HasUnfused}};

ObjectStore::ObjectStore(StringRef PlanDirectory)
    : Directory(pathIn(PlanDirectory, "objects")) {}

std::string ObjectStore::keyOf(StringRef ObjectBytes) {
  XXH128_hash_t Hash = xxh3_128bits(arrayRefFromStringRef(ObjectBytes));
  return utohexstr(Hash.high64, true, 16) + utohexstr(Hash.low64, true, 16);
}

Error ObjectStore::add(StringRef Key, const BuildCommand &Plain, StringRef Twin,
                       const TwinTraits &Traits) const {
  if (Error E = makeDirectory(Directory))
    return E;
  RecordWriter Out;
  Out.add("programs") << Plain.Programs;
  Out.add("arguments") << Plain.Args;
  Out.add("directory") << absolutePath(".");
  if (!Twin.empty()) {
    if (Error E = writeFileIfChanged(pathIn(Directory, Key + TwinSuffix), Twin))
      return E;
    Out.add("twin") << Traits.ModuleName << utostr(Traits.Constructors)
                    << Traits.UnusedVariables;
    for (auto [Name, Switch] : Switches)
      if (Traits.*Switch)
        Out.add(Name);
  }
  return Out.save(pathIn(Directory, Key));
}

std::optional<StoredObject> ObjectStore::find(StringRef Key) const {
  StoredObject Result;
  Error E = readRecords(pathIn(Directory, Key), [&](const Record &R) {
    if (R.Key == "programs") {
      Result.Plain.Programs = R.from(0);
    } else if (R.Key == "arguments") {
      Result.Plain.Args = R.from(0);
    } else if (R.Key == "directory") {
      Result.Directory = R[0];
    } else if (R.Key == "twin") {
      Result.Twin = pathIn(Directory, Key + TwinSuffix);
      Result.Traits.ModuleName = R[0];
      Result.Traits.Constructors = TwinTraits::ConstructorKind(R[1][0] - '0');
      Result.Traits.UnusedVariables = R.from(2);
    }
    for (auto [Name, Switch] : Switches)
      Result.Traits.*Switch |= R.Key == Name;
  });
  if (errorToBool(std::move(E)))
    return std::nullopt;
  return Result;
}

void ObjectStore::remove(StringRef Key) const {
  for (StringRef Suffix : {"", TwinSuffix.data()})
    std::ignore = sys::fs::remove(pathIn(Directory, Key + Suffix));
}
