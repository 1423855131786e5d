//===- ElfEditor.cpp - Small changes to a linked file ---------------------===//
//
// Linkers leave no room after the program headers. What follows them, though,
// is found only through them and the dynamic section, and so can move. To add a
// header, one small table goes to the end of the last segment, and what was
// before it slides into its place:
//
//   | headers | .interp | notes | table | ...        ... last segment |
//   | headers + 1 | .interp | notes |   | ...        ... last segment | table |
//
// Notes stay in the first page, where core dumps look for the build ID.
//
//===----------------------------------------------------------------------===//

#include "Binary/ElfEditor.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Object/Decompressor.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace llvm::ELF;
using namespace llvm::pgo;

template <typename T>
static std::vector<T> readArray(StringRef Bytes, uint64_t Offset,
                                uint64_t Count) {
  Bytes = Bytes.substr(Offset);
  std::vector<T> Result(std::min(Count, Bytes.size() / sizeof(T)));
  std::copy_n(Bytes.begin(), Result.size() * sizeof(T),
              reinterpret_cast<char *>(Result.data()));
  return Result;
}

template <typename T>
static void writeArray(std::string &Bytes, uint64_t Offset, ArrayRef<T> Array) {
  size_t Size = Array.size() * sizeof(T);
  if (Size)
    Bytes.replace(Offset, Size, reinterpret_cast<const char *>(Array.data()),
                  Size);
}

ElfEditor::ElfEditor(const BinaryFile &File)
    : Original(File.path()), Bytes(File.object().getData()),
      Header(readArray<Elf64_Ehdr>(Bytes, 0, 1).front()),
      Segments(readArray<Elf64_Phdr>(Bytes, Header.e_phoff, Header.e_phnum)) {
  for (const object::SectionRef &Section : File.object().sections())
    SectionNames.push_back(expectedToOptional(Section.getName()).value_or(""));
  Sections = readArray<Elf64_Shdr>(Bytes, Header.e_shoff, SectionNames.size());
}

Error ElfEditor::replaceSection(StringRef Name, StringRef Contents) {
  size_t Index = find(SectionNames, Name) - SectionNames.begin();
  if (Index >= Sections.size() || Sections[Index].sh_type != SHT_PROGBITS ||
      Sections[Index].sh_flags & SHF_ALLOC)
    return makeFileError(Original, "it has no " + Name + " to replace",
                         "pass the file from before it was stripped");
  setContents(Sections[Index], Contents);
  return Error::success();
}

Error ElfEditor::decompressSections() {
  for (auto [Section, Name] : zip(Sections, SectionNames)) {
    if (!(Section.sh_flags & SHF_COMPRESSED))
      continue;
    SmallString<0> Contents;
    auto Inflater = object::Decompressor::create(
        Name, StringRef(Bytes).substr(Section.sh_offset, Section.sh_size),
        /*IsLE=*/true, /*Is64Bit=*/true);
    if (Error E = Inflater ? Inflater->resizeAndDecompress(Contents)
                           : Inflater.takeError())
      return makeFileError(Original, Name + ": " + toString(std::move(E)),
                           "link without compressing debug information");
    Section.sh_flags &= ~uint64_t(SHF_COMPRESSED);
    Section.sh_addralign = 1;
    setContents(Section, Contents);
  }
  return Error::success();
}

void ElfEditor::setContents(Elf64_Shdr &Section, StringRef Contents) {
  if (Contents.size() > Section.sh_size || Section.sh_offset > Bytes.size())
    Section.sh_offset = Bytes.size();
  Section.sh_size = Contents.size();
  Bytes.replace(Section.sh_offset, Contents.size(), Contents);
}

const Elf64_Phdr *ElfEditor::findSegment(uint32_t Type) const {
  auto It = find_if(Segments, [&](auto &S) { return S.p_type == Type; });
  return It == Segments.end() ? nullptr : &*It;
}

uint64_t ElfEditor::endOfHeaders() const {
  return Header.e_phoff + Segments.size() * sizeof(Elf64_Phdr);
}

bool ElfEditor::isMovable(const Elf64_Shdr &Section) const {
  return Section.sh_addralign <= 8 &&
         (SectionNames[&Section - Sections.data()] == ".interp" ||
          is_contained({SHT_NOTE, SHT_DYNSYM, SHT_HASH, SHT_GNU_HASH,
                        SHT_GNU_versym, SHT_GNU_verneed, SHT_GNU_verdef},
                       Section.sh_type));
}

std::optional<ElfEditor::Extent> ElfEditor::findVictim() const {
  uint64_t Limit = Bytes.size();
  for (const Elf64_Shdr &Section : Sections)
    if (Section.sh_type != SHT_NULL && Section.sh_type != SHT_NOBITS &&
        Section.sh_size && !isMovable(Section))
      Limit = std::min(Limit, Section.sh_offset);

  std::optional<Extent> Best;
  auto Consider = [&](uint64_t Offset, uint64_t Size) {
    if (Offset >= endOfHeaders() && Offset + Size <= Limit &&
        Size >= sizeof(Elf64_Phdr) && (!Best || Size < Best->Size))
      Best = {Offset, Size};
  };
  for (const Elf64_Shdr &Section : Sections)
    if (Section.sh_type != SHT_NOTE)
      Consider(Section.sh_offset, Section.sh_size);
  // A static program has only its notes to give.
  if (!Best)
    for (const Elf64_Phdr &Segment : Segments)
      if (Segment.p_type == PT_NOTE)
        Consider(Segment.p_offset, Segment.p_filesz);
  return Best;
}

void ElfEditor::move(Extent From, uint64_t Offset, uint64_t Address) {
  auto Follow = [&](uint64_t &ItsOffset, uint64_t &ItsAddress) {
    uint64_t Into = ItsOffset - From.Offset;
    if (Into >= From.Size)
      return;
    ItsOffset = Offset + Into;
    ItsAddress = Address + Into;
  };
  for (Elf64_Shdr &Section : Sections)
    if (isMovable(Section))
      Follow(Section.sh_offset, Section.sh_addr);
  for (Elf64_Phdr &Segment : Segments) {
    if (!is_contained({PT_INTERP, PT_NOTE, PT_GNU_PROPERTY}, Segment.p_type))
      continue;
    Follow(Segment.p_offset, Segment.p_vaddr);
    Segment.p_paddr = Segment.p_vaddr;
  }
  Bytes.replace(Offset, From.Size, Bytes.substr(From.Offset, From.Size));
}

void ElfEditor::insertBytes(uint64_t Offset, uint64_t Size) {
  auto Later = make_filter_range(Sections, [&](const Elf64_Shdr &Section) {
    return !(Section.sh_flags & SHF_ALLOC) && Section.sh_offset >= Offset;
  });
  // No section that is not loaded asks for a larger alignment.
  Size = alignTo(Size, 64);
  for (Elf64_Shdr &Section : Later)
    Section.sh_offset += Size;
  if (Header.e_shoff >= Offset)
    Header.e_shoff += Size;
  Bytes.insert(Offset, Size, '\0');
}

static std::optional<uint32_t> sectionTypeOf(int64_t Tag) {
  switch (Tag) {
  case DT_SYMTAB:
    return SHT_DYNSYM;
  case DT_HASH:
    return SHT_HASH;
  case DT_GNU_HASH:
    return SHT_GNU_HASH;
  case DT_VERSYM:
    return SHT_GNU_versym;
  case DT_VERNEED:
    return SHT_GNU_verneed;
  case DT_VERDEF:
    return SHT_GNU_verdef;
  default:
    return std::nullopt;
  }
}

Error ElfEditor::addSegment(const Elf64_Phdr &New) {
  auto IsLoaded = [](const Elf64_Phdr &S) { return S.p_type == PT_LOAD; };
  const Elf64_Phdr &First = *find_if(Segments, IsLoaded);
  Elf64_Phdr &Last = *find_if(reverse(Segments), IsLoaded);
  std::optional<Extent> Victim = findVictim();
  if (!Victim || Last.p_flags & PF_W || Last.p_filesz != Last.p_memsz ||
      Last.p_offset + Last.p_filesz > Bytes.size())
    return makeFileError(Original, "no room for another program header");

  // Both moves are by multiples of 8, which keeps each table aligned.
  uint64_t End = Last.p_offset + Last.p_filesz;
  uint64_t Into = alignTo(Last.p_filesz, 8) + Victim->Offset % 8;
  insertBytes(End, Into + Victim->Size - Last.p_filesz);
  Last.p_filesz = Last.p_memsz = Into + Victim->Size;
  move(*Victim, Last.p_offset + Into, Last.p_vaddr + Into);
  uint64_t Slid = endOfHeaders() + sizeof(New);
  move({endOfHeaders(), Victim->Offset - endOfHeaders()}, Slid,
       First.p_vaddr - First.p_offset + Slid);

  if (const Elf64_Phdr *Dynamic = findSegment(PT_DYNAMIC)) {
    auto Entries = readArray<Elf64_Dyn>(Bytes, Dynamic->p_offset,
                                        Dynamic->p_filesz / sizeof(Elf64_Dyn));
    for (Elf64_Dyn &Entry : Entries)
      for (const Elf64_Shdr &Section : Sections)
        if (Section.sh_type == sectionTypeOf(Entry.d_tag))
          Entry.d_un.d_ptr = Section.sh_addr;
    writeArray(Bytes, Dynamic->p_offset, ArrayRef(Entries));
  }
  for (Elf64_Phdr &Segment : Segments)
    if (Segment.p_type == PT_PHDR)
      Segment.p_filesz = Segment.p_memsz += sizeof(New);
  Segments.push_back(New);
  ++Header.e_phnum;
  return Error::success();
}

Error ElfEditor::write(StringRef Path) {
  writeArray(Bytes, 0, ArrayRef(Header));
  writeArray(Bytes, Header.e_phoff, ArrayRef(Segments));
  writeArray(Bytes, Header.e_shoff, ArrayRef(Sections));
  return writeProgram(Path, Bytes, Original);
}
