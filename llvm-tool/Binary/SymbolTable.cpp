//===- SymbolTable.cpp - The ELF symbols of a binary ----------------------===//

#include "Binary/SymbolTable.h"
#include "Support/Diagnostics.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::object;
using namespace llvm::pgo;

/// Appends the defined symbols in the sections of type \p Type.
static Error readSymbols(const ObjectFile &Object, unsigned Type,
                         std::vector<Symbol> &Symbols) {
  const ELF64LEFile &ELF = cast<ELF64LEObjectFile>(Object).getELFFile();
  auto Sections = ELF.sections();
  if (!Sections)
    return Sections.takeError();
  for (const ELF64LE::Shdr &Section : *Sections) {
    if (Section.sh_type != Type)
      continue;
    auto Entries = ELF.symbols(&Section);
    if (!Entries)
      return Entries.takeError();
    // LLVM checks that the table ends in a null byte.
    Expected<StringRef> Names = ELF.getStringTableForSymtab(Section);
    if (!Names)
      return Names.takeError();
    Symbols.reserve(Entries->size());
    for (const ELF64LE::Sym &Entry : *Entries) {
      unsigned Kind = Entry.getType();
      if (Entry.isUndefined() || Kind == ELF::STT_FILE ||
          Kind == ELF::STT_TLS || Kind == ELF::STT_SECTION)
        continue;
      if (Entry.st_name >= Names->size())
        return createError("a name lies outside the string table");
      Symbols.push_back({Entry.st_value, Entry.st_size,
                         Names->data() + Entry.st_name,
                         Kind == ELF::STT_FUNC || Kind == ELF::STT_GNU_IFUNC,
                         Entry.getBinding() == ELF::STB_LOCAL});
    }
  }
  return Error::success();
}

Expected<SymbolTable> SymbolTable::read(const BinaryFile &File) {
  SymbolTable Table(File);
  std::vector<Symbol> &All = Table.Code;
  for (auto [Object, Type] : {std::pair(&File.object(), ELF::SHT_SYMTAB),
                              std::pair(&File.debugObject(), ELF::SHT_SYMTAB),
                              std::pair(&File.object(), ELF::SHT_DYNSYM)}) {
    if (Error E = readSymbols(*Object, Type, All))
      return makeFileError(Object->getFileName(),
                           "damaged symbol table: " + toString(std::move(E)));
    if (!All.empty())
      break;
  }

  auto FirstData = partition(
      All, [&](const Symbol &S) { return File.findCodeSection(S.Address); });
  Table.Data.assign(FirstData, All.end());
  All.erase(FirstData, All.end());
  for (std::vector<Symbol> *Symbols : {&Table.Code, &Table.Data})
    sort(*Symbols, [](const Symbol &A, const Symbol &B) {
      return A.Address != B.Address ? A.Address < B.Address
                                    : A.name() < B.name();
    });
  return Table;
}

static ArrayRef<Symbol> upTo(ArrayRef<Symbol> Symbols, uint64_t Address) {
  return {Symbols.begin(), partition_point(Symbols, [&](const Symbol &S) {
            return S.Address <= Address;
          })};
}

ArrayRef<Symbol> SymbolTable::codeIn(uint64_t Begin, uint64_t End) const {
  if (Begin >= End)
    return {};
  return upTo(Code, End - 1)
      .drop_front(Begin ? upTo(Code, Begin - 1).size() : 0);
}

const Symbol *SymbolTable::findFunction(uint64_t Address) const {
  const CodeSection *Section = File->findCodeSection(Address);
  if (!Section)
    return nullptr;
  const Symbol *Best = nullptr;
  for (const Symbol &S : reverse(upTo(Code, Address))) {
    if (S.Address < (Best ? Best->Address : Section->Address))
      break;
    if (S.IsFunction && (!Best || Best->IsLocal || !S.IsLocal))
      Best = &S;
  }
  if (Best && Best->Size && Address - Best->Address >= Best->Size)
    return nullptr;
  return Best;
}

const Symbol *SymbolTable::findData(uint64_t Address) const {
  for (const Symbol &S : reverse(upTo(Data, Address)))
    if (S.Size)
      return Address - S.Address < S.Size ? &S : nullptr;
  return nullptr;
}

const Symbol *SymbolTable::findByName(StringRef Name) const {
  for (const Symbol &S : concat<const Symbol>(Data, Code))
    if (Name.starts_with(StringRef(S.RawName, 1)) && S.name() == Name)
      return &S;
  return nullptr;
}
