//===- BinaryFile.cpp - A linked ELF file ---------------------------------===//

#include "Binary/BinaryFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::object;
using namespace llvm::pgo;

static const ELF64LEFile &elfOf(const ObjectFile &Object) {
  return cast<ELF64LEObjectFile>(Object).getELFFile();
}

static std::optional<StringRef> findSectionIn(const ObjectFile &Object,
                                              StringRef Name) {
  for (const SectionRef &Section : Object.sections())
    if (expectedToOptional(Section.getName()) == Name && !Section.isVirtual())
      return expectedToOptional(Section.getContents());
  return std::nullopt;
}

Error BinaryFile::MappedObject::open(StringRef Path) {
  if (Error E = readFile(Path).moveInto(Buffer))
    return E;
  StringRef Remedy = "pass an x86-64 or AArch64 executable or shared library";
  if (!Buffer->getBuffer().starts_with(ELF::ElfMagic))
    return makeFileError(Path, "not an ELF file", Remedy);
  if (Error E = ObjectFile::createELFObjectFile(*Buffer).moveInto(Object))
    return makeFileError(Path, "damaged ELF file: " + toString(std::move(E)));
  if (!isa<ELF64LEObjectFile>(*Object) ||
      !is_contained({Triple::x86_64, Triple::aarch64}, Object->getArch()))
    return makeFileError(
        Path, "unsupported kind of ELF file: " + Object->getFileFormatName(),
        Remedy);
  return Error::success();
}

BinaryFile::BinaryFile(StringRef Path) : Path(Path) {}
BinaryFile::~BinaryFile() = default;

Expected<std::unique_ptr<BinaryFile>> BinaryFile::open(StringRef Path,
                                                       StringRef DebugPath) {
  std::unique_ptr<BinaryFile> File(new BinaryFile(Path));
  if (Error E = File->Main.open(Path))
    return E;
  if (Error E = File->readHeaders())
    return makeFileError(Path, "damaged ELF file: " + toString(std::move(E)));
  if (none_of(File->Segments, [](const Segment &S) { return S.Executable; }))
    return makeFileError(
        Path, "no executable segment found",
        "pass the linked program or library, not an object or debug file");

  if (!DebugPath.empty()) {
    if (Error E = File->openDebugFile(DebugPath))
      return E;
  } else if (!File->findSection(".debug_info")) {
    File->searchDebugFile();
  }
  return File;
}

Error BinaryFile::readHeaders() {
  const ELF64LEFile &ELF = elfOf(object());
  PositionIndependent = ELF.getHeader().e_type == ELF::ET_DYN;
  BuildID = getBuildID(&object());

  auto Headers = ELF.program_headers();
  if (!Headers)
    return Headers.takeError();
  for (const ELF64LE::Phdr &Header : *Headers) {
    if (Header.p_type != ELF::PT_LOAD || !Header.p_filesz)
      continue;
    if (Error E = ELF.getSegmentContents(Header).takeError())
      return E;
    Segments.push_back({Header.p_vaddr, Header.p_offset, Header.p_filesz,
                        (Header.p_flags & ELF::PF_X) != 0});
  }

  for (const SectionRef &Section : object().sections()) {
    if (!Section.isText() || Section.isVirtual() || !Section.getSize())
      continue;
    StringRef Name, Contents;
    if (Error E = Section.getName().moveInto(Name))
      return E;
    if (Error E = Section.getContents().moveInto(Contents))
      return E;
    CodeSections.push_back(
        {Name, Section.getAddress(), arrayRefFromStringRef(Contents)});
  }
  sort(CodeSections, [](const CodeSection &A, const CodeSection &B) {
    return A.Address < B.Address;
  });
  return Error::success();
}

Error BinaryFile::openDebugFile(StringRef DebugPath) {
  MappedObject Candidate;
  if (Error E = Candidate.open(DebugPath))
    return E;
  ArrayRef<uint8_t> DebugID = getBuildID(Candidate.Object.get());
  if (!DebugID.empty() && !BuildID.empty() && DebugID != BuildID)
    return makeFileError(DebugPath,
                         "its build ID is " + toHex(DebugID, true) +
                             ", and that of '" + Path + "' is " +
                             toHex(BuildID, true),
                         "pass the debug file of the same build");
  Debug = std::move(Candidate);
  return Error::success();
}

/// Looks where GDB does. A file of another build is passed over.
void BinaryFile::searchDebugFile() {
  StringRef Link = findSection(".gnu_debuglink").value_or("");
  if (Link.size() > sizeof(uint32_t)) {
    uint32_t Checksum = support::endian::read32le(Link.end() - 4);
    StringRef Name = Link.split('\0').first;
    SmallString<128> Real;
    if (sys::fs::real_path(Path, Real))
      Real = Path;
    std::string Dir = sys::path::parent_path(Real).str();
    for (const std::string &Place :
         {Dir, Dir + "/.debug", "/usr/lib/debug" + Dir}) {
      if (errorToBool(openDebugFile((Place + "/" + Name).str())))
        continue;
      if (!BuildID.empty() ||
          crc32(arrayRefFromStringRef(Debug.Buffer->getBuffer())) == Checksum)
        return;
      Debug = MappedObject();
    }
  }
  if (BuildID.size() > 1)
    if (std::optional<std::string> Found = BuildIDFetcher({}).fetch(BuildID))
      consumeError(openDebugFile(*Found));
}

const Segment &BinaryFile::firstCodeSegment() const {
  return *find_if(Segments, [](const Segment &S) { return S.Executable; });
}

const CodeSection *BinaryFile::findCodeSection(uint64_t Address) const {
  auto After = partition_point(
      CodeSections, [&](const CodeSection &S) { return S.Address <= Address; });
  if (After == CodeSections.begin() || Address >= After[-1].end())
    return nullptr;
  return &After[-1];
}

std::optional<StringRef> BinaryFile::findSection(StringRef Name) const {
  std::optional<StringRef> Contents = findSectionIn(object(), Name);
  return Contents ? Contents : findSectionIn(debugObject(), Name);
}
