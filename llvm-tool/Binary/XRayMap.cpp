//===- XRayMap.cpp - The names behind XRay's function numbers -------------===//

#include "Binary/XRayMap.h"
#include "Binary/StartupLibraries.h"
#include "Binary/SymbolTable.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/YAML.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/XRay/InstrumentationMap.h"
#include <set>

using namespace llvm;
using namespace llvm::pgo;

/// The names of one object's functions, by number.
using NameMap = std::map<uint32_t, std::string>;

static unsigned objectOf(uint32_t Id) { return Id >> 24; }
static uint32_t functionOf(uint32_t Id) { return Id & 0xffffff; }

static std::string nameOrAddress(StringRef Name, uint64_t Address) {
  return Name.empty() ? "@(" + utohexstr(Address, /*LowerCase=*/true) + ")"
                      : Name.str();
}

static Expected<NameMap> readMap(StringRef Path) {
  static constexpr StringLiteral Remedy =
      "pass a binary built with -fxray-instrument, or the output of 'llvm-xray "
      "extract'";
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  NameMap Names;
  if (identify_magic((*File)->getBuffer()) == file_magic::unknown) {
    std::vector<xray::YAMLXRaySledEntry> Sleds;
    if (Error E = readYAMLFile(**File, Sleds, Remedy))
      return E;
    for (const xray::YAMLXRaySledEntry &Sled : Sleds)
      Names[Sled.FuncId] = nameOrAddress(Sled.FunctionName, Sled.Function);
    return Names;
  }

  auto Map = xray::loadInstrumentationMap(Path);
  if (!Map)
    return makeFileError(Path, toString(Map.takeError()), Remedy);
  auto Binary = BinaryFile::open(Path);
  if (!Binary)
    return Binary.takeError();
  Expected<SymbolTable> Symbols = SymbolTable::read(**Binary);
  if (!Symbols)
    return Symbols.takeError();
  for (auto [Id, Address] : Map->getFunctionAddresses()) {
    const Symbol *Function = Symbols->findFunction(Address);
    Names[Id] = nameOrAddress(Function ? Function->name() : "", Address);
  }
  return Names;
}

/// Whether the library \p Path takes an object number when it is initialized.
static bool registersWithXRay(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!File)
    return false;
  const auto *Object = cast<object::ELFObjectFileBase>(File->getBinary());
  return any_of(Object->getDynamicSymbolIterators(), [](const auto &Symbol) {
    return expectedToOptional(Symbol.getName()) == "__xray_register_dso";
  });
}

/// The maps of the libraries that \p Program starts with. A library that is
/// preloaded, or opened by a constructor, shifts their numbers; so they are
/// refused if the trace has a function that they lack.
static Expected<std::map<unsigned, NameMap>>
inferLibraries(StringRef Program, ArrayRef<uint32_t> Ids) {
  auto Libraries = findStartupLibraries(Program);
  if (!Libraries)
    return Libraries.takeError();
  std::map<unsigned, NameMap> Maps;
  for (StringRef Path : make_filter_range(*Libraries, registersWithXRay)) {
    unsigned Object = Maps.size() + 1;
    // A library can be linked with XRay and have nothing instrumented.
    NameMap &Names = Maps[Object] =
        expectedToOptional(readMap(Path)).value_or(NameMap());
    for (uint32_t Id : Ids)
      if (objectOf(Id) == Object && !Names.count(functionOf(Id)))
        return makeFileError(Path, "it would be object " + Twine(Object) +
                                       ", but has no function " +
                                       Twine(functionOf(Id)));
  }
  return Maps;
}

Expected<std::vector<std::string>>
pgo::nameXRayFunctions(ArrayRef<uint32_t> Ids, const XRayMapPaths &Paths) {
  std::map<unsigned, NameMap> Maps;
  for (const auto &[Object, Path] : Paths)
    if (Error E = readMap(Path).moveInto(Maps[Object]))
      return E;

  auto IsUnmapped = [&](uint32_t Id) { return !Maps.count(objectOf(Id)); };
  if (Paths.count(0) && any_of(Ids, IsUnmapped)) {
    auto Inferred = inferLibraries(
        Paths.at(0), to_vector(make_filter_range(Ids, IsUnmapped)));
    if (Inferred)
      Maps.merge(*Inferred);
    else
      reportWarning("cannot infer the start-up libraries: " +
                    toString(Inferred.takeError()));
  }

  std::vector<std::string> Names;
  std::set<unsigned> Warned;
  for (uint32_t Id : Ids) {
    unsigned Object = objectOf(Id);
    auto Map = Maps.find(Object);
    if (Map != Maps.end() && Map->second.count(functionOf(Id))) {
      Names.push_back(Map->second[functionOf(Id)]);
      continue;
    }
    Names.push_back("#" + utostr(Id));
    if (Paths.empty() || !Warned.insert(Object).second)
      continue;
    if (Map == Maps.end())
      reportWarning("the trace does not say which file is object " +
                        Twine(Object),
                    "name it with -m " + Twine(Object) + "=<file>");
    else
      reportWarning(Paths.at(Object) + ": it has no function " +
                        Twine(functionOf(Id)),
                    "pass the build that was traced");
  }
  return Names;
}
