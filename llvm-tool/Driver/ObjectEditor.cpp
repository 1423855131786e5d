//===- ObjectEditor.cpp - Adding to a relocatable object ------------------===//

#include "Driver/ObjectEditor.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Alignment.h"

using namespace llvm;
using namespace llvm::ELF;
using namespace llvm::pgo;

Expected<std::unique_ptr<ObjectEditor>> ObjectEditor::open(StringRef Path) {
  auto Buffer = WritableMemoryBuffer::getFile(Path);
  if (!Buffer)
    return makeFileError(Path, Buffer.getError().message());
  auto Editor = std::make_unique<ObjectEditor>();
  Editor->Buffer = std::move(*Buffer);
  if (Error E = Editor->parse())
    return makeFileError(Path, toString(std::move(E)));
  return Editor;
}

Error ObjectEditor::parse() {
  auto File = object::ELFFile<ELFT>::create(bytes());
  if (!File)
    return File.takeError();
  Header = File->getHeader();
  if (!Header.checkMagic() || Header.getFileClass() != ELFCLASS64 ||
      Header.getDataEncoding() != ELFDATA2LSB || Header.e_type != ET_REL)
    return makeError("not a native object for x86-64 or AArch64");
  ELFT::ShdrRange Headers;
  StringRef Names;
  if (Error E = File->sections().moveInto(Headers))
    return E;
  if (Error E = File->getSectionStringTable(Headers).moveInto(Names))
    return E;
  for (auto [Index, H] : enumerate(Headers)) {
    Section &S = Sections.emplace_back(Section{"", H, {}});
    if (Error E = File->getSectionName(H, Names).moveInto(S.Name))
      return E;
    if (H.sh_type == SHT_NULL || H.sh_type == SHT_NOBITS)
      continue;
    if (Error E = File->getSectionContents(H).takeError())
      return E;
    S.Bytes = {Buffer->getBufferStart() + H.sh_offset, size_t(H.sh_size)};
    if (H.sh_type == SHT_SYMTAB)
      SymbolTable = Index;
    if (H.sh_type == SHT_SYMTAB_SHNDX)
      ExtendedIndexes = Index;
  }
  if (!SymbolTable)
    return makeError("it has no symbol table");
  SectionNames = Header.e_shstrndx == SHN_XINDEX ? uint32_t(Headers[0].sh_link)
                                                 : Header.e_shstrndx;

  if (Error E =
          File->getStringTableForSymtab(Headers[SymbolTable]).moveInto(Names))
    return E;
  ArrayRef<ELFT::Sym> Entries = Sections[SymbolTable].entries<ELFT::Sym>();
  ArrayRef<Word> Extended = Sections[ExtendedIndexes].entries<Word>();
  for (const ELFT::Sym &Entry : Entries) {
    Symbol &S = Symbols.emplace_back(Symbol{"", Entry, 0});
    if (Error E = Entry.getName(Names).moveInto(S.Name))
      return E;
    if (Error E =
            File->getSectionIndex(Entry, Entries, Extended).moveInto(S.Section))
      return E;
  }
  if (!hasValidIndexes())
    return makeError("it refers to a section or a symbol that it lacks");
  return Error::success();
}

bool ObjectEditor::hasValidIndexes() const {
  auto IsSection = [&](uint32_t Index) { return Index < Sections.size(); };
  auto IsValid = [&](const Section &S) {
    if (S.Header.sh_type == SHT_GROUP)
      return S.Header.sh_info < Symbols.size() && !S.entries<Word>().empty() &&
             all_of(S.entries<Word>().drop_front(), IsSection);
    return S.Header.sh_type != SHT_RELA ||
           (IsSection(S.Header.sh_info) &&
            all_of(S.entries<Relocation>(), [&](const Relocation &R) {
              return R.getSymbol(false) < Symbols.size();
            }));
  };
  return all_of(Sections, IsValid) &&
         all_of(Symbols, [&](const Symbol &S) { return IsSection(S.Section); });
}

bool ObjectEditor::hasSection(StringRef Name) const {
  return any_of(Sections, [&](const Section &S) { return S.Name == Name; });
}

uint32_t ObjectEditor::addSection(const Section &New) {
  Sections.push_back(New);
  return Sections.size() - 1;
}

uint32_t ObjectEditor::addSymbol(const Symbol &New) {
  Symbols.push_back(New);
  return Symbols.size() - 1;
}

template <typename T> static MutableArrayRef<char> bytesOf(T &Array) {
  return {reinterpret_cast<char *>(Array.data()),
          Array.size() * sizeof(*Array.data())};
}

// The old file is written again, and after it what is new or has grown.
Error ObjectEditor::write(StringRef Path) {
  auto IsOld = [&](const char *Place) {
    return Place >= bytes().begin() && Place <= bytes().end();
  };
  // One table may hold the names of both sections and symbols.
  SmallDenseMap<uint32_t, SmallVector<char, 0>> Tables;
  auto AddName = [&](uint32_t Index, StringRef Name) {
    auto [It, IsNew] = Tables.try_emplace(Index);
    if (IsNew)
      append_range(It->second, Sections[Index].Bytes);
    uint32_t Offset = It->second.size();
    append_range(It->second, Name);
    It->second.push_back(0);
    return Offset;
  };

  std::vector<ELFT::Sym> Entries;
  std::vector<Word> Extended(Symbols.size(), Word(0));
  for (auto [S, Index] : zip_equal(Symbols, Extended)) {
    if (!S.Name.empty() && !IsOld(S.Name.data()))
      S.Entry.st_name = AddName(Sections[SymbolTable].Header.sh_link, S.Name);
    if (S.Section >= SHN_LORESERVE) {
      Index = S.Section;
      S.Entry.st_shndx = SHN_XINDEX;
    } else if (S.Section) {
      S.Entry.st_shndx = S.Section;
    }
    Entries.push_back(S.Entry);
  }
  Sections[SymbolTable].Bytes = bytesOf(Entries);
  if (!ExtendedIndexes && Sections.size() >= SHN_LORESERVE) {
    Section Table = {".symtab_shndx", {}, {}};
    Table.Header.sh_type = SHT_SYMTAB_SHNDX;
    Table.Header.sh_link = SymbolTable;
    Table.Header.sh_addralign = sizeof(Word);
    Table.Header.sh_entsize = sizeof(Word);
    ExtendedIndexes = addSection(Table);
  }
  if (ExtendedIndexes)
    Sections[ExtendedIndexes].Bytes = bytesOf(Extended);
  for (Section &S : Sections)
    if (!S.Name.empty() && !IsOld(S.Name.data()))
      S.Header.sh_name = AddName(SectionNames, S.Name);
  for (auto &[Index, Table] : Tables)
    Sections[Index].Bytes = bytesOf(Table);

  std::string Added;
  auto Append = [&](ArrayRef<char> Bytes, uint64_t Alignment) {
    uint64_t Offset = alignTo(bytes().size() + Added.size(),
                              MaybeAlign(Alignment).valueOrOne());
    Added.resize(Offset - bytes().size());
    Added.append(Bytes.begin(), Bytes.end());
    return Offset;
  };
  std::vector<ELFT::Shdr> Headers;
  for (Section &S : Sections) {
    if (!S.Bytes.empty() && !IsOld(S.Bytes.data())) {
      S.Header.sh_offset = Append(S.Bytes, S.Header.sh_addralign);
      S.Header.sh_size = S.Bytes.size();
    }
    Headers.push_back(S.Header);
  }
  bool IsMany = Headers.size() >= SHN_LORESERVE;
  Header.e_shnum = IsMany ? 0 : Headers.size();
  Headers[0].sh_size = IsMany ? Headers.size() : 0;
  Header.e_shoff = Append(bytesOf(Headers), sizeof(uint64_t));
  return writeFile(Path, [&](raw_ostream &OS) {
    OS.write(reinterpret_cast<const char *>(&Header), sizeof(Header));
    OS << bytes().drop_front(sizeof(Header)) << Added;
    return Error::success();
  });
}
