//===- NameTable.cpp - The names of instrumented functions ----------------===//

#include "ProfileData/NameTable.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;
using namespace llvm::pgo;

static bool runsFit(StringRef Names) {
  constexpr uint64_t BestZlibRatio = 1032;
  while (!Names.empty()) {
    DataExtractor Data(Names, /*IsLittleEndian=*/true, /*AddressSize=*/8);
    DataExtractor::Cursor At(0);
    uint64_t Size = Data.getULEB128(At);
    uint64_t Compressed = Data.getULEB128(At);
    Data.skip(At, Compressed ? Compressed : Size);
    if (errorToBool(At.takeError()) ||
        (Compressed && Size > Compressed * BestZlibRatio))
      return false;
    Names = Names.drop_front(At.tell()).ltrim('\0');
  }
  return true;
}

bool NameTable::add(StringRef Section) {
  auto Add = [&](StringRef Name) {
    Names.try_emplace(MD5Hash(Name), Name.copy(Storage));
    return Error::success();
  };
  return runsFit(Section) && !errorToBool(readAndDecodeStrings(Section, Add));
}

StringRef NameTable::lookup(uint64_t Hash) const {
  auto It = Names.find(Hash);
  return It == Names.end() ? "" : It->second;
}
