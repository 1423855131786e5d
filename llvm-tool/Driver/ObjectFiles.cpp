//===- ObjectFiles.cpp - Reading and editing relocatable objects ----------===//

#include "Driver/ObjectFiles.h"
#include "Support/Files.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/ObjCopy/CommonConfig.h"
#include "llvm/ObjCopy/ELF/ELFConfig.h"
#include "llvm/ObjCopy/ELF/ELFObjcopy.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::object;
using namespace llvm::pgo;

static StringRef nameOf(const SectionRef &Section) {
  return expectedToOptional(Section.getName()).value_or("");
}

ObjectSummary::ObjectSummary(MemoryBufferRef Object) {
  IsBitcode = identify_magic(Object.getBuffer()) == file_magic::bitcode;
  auto File = expectedToOptional(ELF64LEObjectFile::create(Object));
  if (!File)
    return;
  for (const SectionRef &Section : File->sections()) {
    StringRef Name = nameOf(Section);
    HasConstructors |=
        is_contained({".init_array", ".fini_array", ".ctors", ".dtors"}, Name);
    IsFat |= Name == ".llvm.lto";
  }
  for (ELFSymbolRef Symbol : File->symbols()) {
    if (Symbol.getBinding() == ELF::STB_LOCAL)
      continue;
    StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    uint32_t Flags = expectedToOptional(Symbol.getFlags()).value_or(0);
    if (Flags & SymbolRef::SF_Undefined) {
      Undefined.push_back(Name);
      continue;
    }
    Defined.push_back(Name);
    if (Symbol.getBinding() == ELF::STB_GLOBAL &&
        Symbol.getELFType() == ELF::STT_FUNC &&
        (Symbol.getOther() & 3) == ELF::STV_DEFAULT)
      Preemptible.push_back(Name);
  }
}

StringRef pgo::sectionOf(MemoryBufferRef Object, StringRef Name) {
  if (auto File = expectedToOptional(ELF64LEObjectFile::create(Object)))
    for (const SectionRef &Section : File->sections())
      if (nameOf(Section) == Name)
        return expectedToOptional(Section.getContents()).value_or("");
  return "";
}

Error pgo::writeWithoutSections(StringRef Path, MemoryBufferRef Object,
                                ArrayRef<StringRef> Names) {
  if (all_of(Names,
             [&](StringRef Name) { return sectionOf(Object, Name).empty(); }))
    return Error::success();
  auto File = cantFail(ELF64LEObjectFile::create(Object));
  objcopy::CommonConfig Config;
  Config.InputFilename = Path;
  for (StringRef Name : Names)
    cantFail(Config.ToRemove.addMatcher(objcopy::NameOrPattern::create(
        Name, objcopy::MatchStyle::Literal, [](Error E) { return E; })));
  return writeFile(Path, [&](raw_ostream &OS) {
    return objcopy::elf::executeObjcopyOnBinary(Config, {}, File, OS);
  });
}
