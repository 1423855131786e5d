//===- LinkInputs.cpp - The objects that go into a link -------------------===//

#include "Driver/LinkInputs.h"
#include "Binary/Disassembler.h"
#include "Support/Files.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

StringRef LinkObject::fileName() const {
  return sys::path::filename(Bytes.getBufferIdentifier());
}

/// What cannot be read is left for the linker to complain of.
void LinkInputs::read(StringRef Word, StringRef Path,
                      const ObjectStore *Store) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  if (!File)
    return;
  MemoryBufferRef Bytes = *Files.emplace_back(std::move(*File));
  auto Add = [&](MemoryBufferRef Object, bool IsMember) {
    Objects.push_back({Word.str(), IsMember, Object, ObjectSummary(Object),
                       Store
                           ? Store->find(ObjectStore::keyOf(Object.getBuffer()))
                           : std::nullopt,
                       ""});
  };
  file_magic Kind = identify_magic(Bytes.getBuffer());
  if (Kind == file_magic::elf_relocatable || Kind == file_magic::bitcode) {
    Add(Bytes, /*IsMember=*/false);
  } else if (Kind == file_magic::archive) {
    auto Archive = expectedToOptional(object::Archive::create(Bytes));
    if (!Archive)
      return;
    Error E = Error::success();
    for (const object::Archive::Child &Member : (*Archive)->children(E))
      if (auto Object = expectedToOptional(Member.getMemoryBufferRef()))
        Add(*Object, /*IsMember=*/true);
    consumeError(std::move(E));
    Archives.push_back(std::move(*Archive));
  } else if (Kind == file_magic::unknown && !Path.ends_with(".so") &&
             !Path.ends_with(".a")) {
    // The system's libraries may be scripts too, but those name only libraries.
    Script = Path;
  }
}

/// The values of the linker's \p Option, whether joined to it or not.
static std::vector<StringRef> valuesOf(const LinkOptions &Options,
                                       StringRef Option) {
  std::vector<StringRef> Values;
  for (auto [Index, Word] : enumerate(Options.Words))
    if (StringRef Value = Word.Text; Value.consume_front(Option))
      Values.push_back(Value.empty() && Index + 1 != Options.Words.size()
                           ? StringRef(Options.Words[Index + 1].Text)
                           : Value);
  return Values;
}

LinkInputs::LinkInputs(const LinkOptions &Options, const ObjectStore &Store) {
  StringSet<> Seen;
  for (const LinkWord &Word : Options.Words)
    if (Word.IsInput && Seen.insert(Word.Text).second)
      read(Word.Text, Word.Text, &Store);
  // The linker may take another file for these, so none is replaced.
  for (StringRef Directory : valuesOf(Options, "-L"))
    for (StringRef Library : valuesOf(Options, "-l"))
      if (std::string Path = pathIn(Directory, "lib" + Library + ".a");
          Seen.insert(Path).second)
        read(Path, Path, /*Store=*/nullptr);
}

static Error rewriteArchive(StringRef Path,
                            ArrayRef<const LinkObject *> Members) {
  std::vector<NewArchiveMember> Written;
  for (const LinkObject *Member : Members) {
    NewArchiveMember &New = Written.emplace_back(Member->Bytes);
    New.MemberName = Member->fileName();
    if (!Member->Replacement.empty())
      if (Error E = readFile(Member->Replacement).moveInto(New.Buf))
        return E;
  }
  if (Error E = makeDirectory(sys::path::parent_path(Path)))
    return E;
  // The index of bitcode with top-level assembly needs the target.
  registerTarget(Triple::x86_64);
  registerTarget(Triple::aarch64);
  return writeFile(Path, [&](raw_ostream &OS) {
    return writeArchiveToStream(OS, Written, SymtabWritingMode::NormalSymtab,
                                object::Archive::K_GNU, /*Deterministic=*/true,
                                /*Thin=*/false);
  });
}

Expected<BuildCommand> LinkInputs::replaceIn(BuildCommand Command,
                                             StringRef Scratch) const {
  MapVector<StringRef, std::vector<const LinkObject *>> ByWord;
  for (const LinkObject &Object : Objects)
    ByWord[Object.Word].push_back(&Object);
  StringMap<std::string> Replacements;
  for (const auto &[Word, Members] : ByWord) {
    if (all_of(Members, [](auto *M) { return M->Replacement.empty(); }))
      continue;
    std::string &Path = Replacements[Word];
    if (!Members.front()->IsMember) {
      Path = Members.front()->Replacement;
      continue;
    }
    Path = pathIn(Scratch,
                  Twine(Replacements.size()) + "/" + sys::path::filename(Word));
    if (Error E = rewriteArchive(Path, Members))
      return E;
  }
  LinkOptions Options(Command.Args);
  for (LinkWord &Word : Options.Words)
    if (Word.IsInput && Replacements.contains(Word.Text))
      Word.Text = Replacements[Word.Text];
  Command.Args = Options.args();
  return Command;
}
