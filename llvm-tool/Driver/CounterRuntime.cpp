//===- CounterRuntime.cpp - Providing for programs that count -------------===//

#include "Driver/CounterRuntime.h"
#include "Driver/ObjectEditor.h"
#include "Runtime/CounterFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "Support/Resources.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Triple.h"
#include <map>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::ELF;
using namespace llvm::pgo;

static uint64_t hashOfDirectory(StringRef Directory) {
  return xxh3_64bits(absolutePath(Directory));
}

std::vector<std::string> pgo::counterRuntimeSources() {
  std::vector<std::string> Paths;
  for (StringRef Name :
       {"Counters.c", "CounterCode.h", "CounterFile.h", "CounterHooks.h",
        "CounterStorage.h", "CounterSystem.h", "CounterTargets.h",
        "CounterThreads.h"})
    Paths.push_back(resourcePath(Name));
  return Paths;
}

ArrayRef<std::string> pgo::compilerIn(ArrayRef<std::string> Command) {
  return Command.take_until([](StringRef Word) {
    return Word.starts_with("-") || Word.starts_with("@");
  });
}

/// A flag, a response file or a configuration file may choose the target.
static Expected<Triple> targetOf(ArrayRef<std::string> Compiler) {
  Triple Target;
  ProcessSpec Spec;
  Spec.Args = Compiler;
  append_range(Spec.Args, ArrayRef<std::string>{"-w", "-dumpmachine"});
  Spec.OnLine = [&](StringRef Line) { Target = Triple(Line); };
  if (Error E = runOrFail("asking the compiler for its target", Spec))
    return E;
  if (Target.getArch() != Triple::x86_64 && Target.getArch() != Triple::aarch64)
    return makeFileError(Compiler[0], "its target is not supported",
                         "build for x86-64 or AArch64 Linux");
  return Target;
}

/// The runtime may lie in the counts directory, where others can add files.
static bool isOwnCopy(StringRef Path, StringRef Original) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status, /*Follow=*/false) ||
      Status.getUser() != geteuid())
    return false;
  auto A = MemoryBuffer::getFile(Path), B = MemoryBuffer::getFile(Original);
  return A && B && (*A)->getBuffer() == (*B)->getBuffer();
}

Error pgo::buildCounterRuntime(ArrayRef<std::string> Compiler, StringRef Object,
                               StringRef CountsDirectory) {
  Expected<Triple> Target = targetOf(Compiler);
  if (!Target)
    return Target.takeError();
  std::string Define = "-DCOUNTS_DIRECTORY=\"";
  for (uint8_t Byte : CountsDirectory.bytes())
    Define += "\\x" + utohexstr(Byte);
  uint64_t Hash =
      CountsDirectory.empty() ? 0 : hashOfDirectory(CountsDirectory);
  std::string Scratch =
      formatv("{0}.tmp-{1:x-}", Object, sys::Process::GetRandomNumber());
  FileRemover Remover(Scratch);

  ProcessSpec Spec;
  Spec.Args = compilerIn(Compiler);
  auto Add = [&](std::initializer_list<std::string> Words) {
    append_range(Spec.Args, Words);
  };
  Add({"--no-default-config", "--target=" + Target->str(), "-w", "-x", "c",
       "-std=gnu11", "-O2", "-fPIC", "-ffreestanding", "-nostdlibinc",
       "-fno-stack-protector", "-fno-jump-tables", "-fno-addrsig",
       "-fasynchronous-unwind-tables"});
  // A bare _start may leave the stack misaligned for vector registers.
  Add({"-mgeneral-regs-only"});
  // These suit a program with control-flow protection, and any other too.
  if (Target->isAArch64())
    Add({"-mno-outline-atomics", "-mbranch-protection=standard",
         "-ffixed-x18"});
  else
    Add({"-fcf-protection=full"});
  Add({Define + '"', formatv("-DCOUNTS_HASH={0:x}", Hash), "-c",
       counterRuntimeSources().front(), "-o", Scratch});
  if (Error E = runOrFail("compiling the counter runtime", Spec))
    return E;
  if (isOwnCopy(Object, Scratch))
    return Error::success();
  if (auto EC = sys::fs::rename(Scratch, Object))
    return makeFileError(Object, EC.message());
  return Error::success();
}

/// Whether instrumentation may have added the group \p Name. Besides its
/// own data, it keeps inline functions that a plain build has no copy of.
static bool mayBeAdded(const ObjectEditor &Object, StringRef Name,
                       ArrayRef<ObjectEditor::Word> Members) {
  uint64_t Flags = 0;
  for (uint32_t Member : Members) {
    if (Object.Sections[Member].Name.starts_with("__llvm_prf_"))
      return true;
    Flags |= Object.Sections[Member].Header.sh_flags;
  }
  return Name.starts_with("__llvm_profile_") ||
         (Flags & SHF_EXECINSTR && !(Flags & SHF_WRITE));
}

/// A linker discards all COMDAT groups of one name but the first. If a tool has
/// localized a symbol in one, the references to it then break the link. So the
/// groups that instrumentation adds are all kept, and their symbols are weak.
static void keepAddedGroups(ObjectEditor &Object) {
  std::vector<bool> IsKept(Object.Sections.size());
  for (ObjectEditor::Section &Group : Object.Sections) {
    if (Group.Header.sh_type != SHT_GROUP)
      continue;
    auto Words = Group.entries<ObjectEditor::Word>();
    StringRef Name = Object.Symbols[Group.Header.sh_info].Name;
    if (!(Words[0] & GRP_COMDAT) ||
        !mayBeAdded(Object, Name, Words.drop_front()))
      continue;
    Words[0] = 0;
    for (uint32_t Member : Words.drop_front())
      IsKept[Member] = true;
  }
  for (ObjectEditor::Symbol &Symbol : Object.Symbols)
    if (IsKept[Symbol.Section] && Symbol.Entry.getBinding() == STB_GLOBAL)
      Symbol.Entry.setBinding(STB_WEAK);
}

/// Adds the loaded sections of \p Runtime, outside any group. Its symbols all
/// become weak and hidden, its local ones under names that start with \p
/// Prefix. No symbol of \p Object is renumbered, so all that refers to one
/// stays valid.
static void addRuntime(ObjectEditor &Object, ObjectEditor &Runtime,
                       const StringMap<uint32_t> &Globals, StringRef Prefix) {
  std::vector<uint32_t> NewSection(Runtime.Sections.size());
  for (auto [Section, New] : zip_equal(Runtime.Sections, NewSection))
    if (Section.Header.sh_flags & SHF_ALLOC &&
        Section.Header.sh_type != SHT_NOTE && Section.Name != ".eh_frame") {
      // An offset from a symbol must not be taken for a constant to merge.
      Section.Header.sh_flags &= ~uint64_t(SHF_MERGE | SHF_STRINGS);
      Section.Header.sh_entsize = 0;
      New = Object.addSection(Section);
    }

  std::map<uint32_t, uint32_t> NewSymbols;
  auto Import = [&](uint32_t Index) {
    auto [It, IsNew] = NewSymbols.try_emplace(Index);
    if (!IsNew)
      return It->second;
    ObjectEditor::Symbol Symbol = Runtime.Symbols[Index];
    if (Symbol.Entry.getBinding() == STB_LOCAL) {
      Symbol.Name = Object.save(Prefix + Twine(Index));
      Symbol.Entry.setType(STT_NOTYPE);
    }
    Symbol.Section = NewSection[Symbol.Section];
    Symbol.Entry.setBinding(STB_WEAK);
    Symbol.Entry.setVisibility(STV_HIDDEN);
    uint32_t Old = Globals.lookup(Symbol.Name);
    if (!Old)
      return It->second = Object.addSymbol(Symbol);
    // The bias has to lie in the runtime's record.
    if (Symbol.Section && (Object.Symbols[Old].Entry.isUndefined() ||
                           Symbol.Name == "__llvm_profile_counter_bias"))
      Object.Symbols[Old] = Symbol;
    return It->second = Old;
  };
  for (auto [Index, Symbol] : enumerate(Runtime.Symbols))
    if (Symbol.Entry.getBinding() != STB_LOCAL)
      Import(Index);
  for (ObjectEditor::Section &Section : Runtime.Sections) {
    if (Section.Header.sh_type != SHT_RELA ||
        !NewSection[Section.Header.sh_info])
      continue;
    for (auto &Relocation : Section.entries<ObjectEditor::Relocation>())
      Relocation.setSymbol(Import(Relocation.getSymbol(false)), false);
    Section.Header.sh_info = NewSection[Section.Header.sh_info];
    Section.Header.sh_link = Object.symbolTable();
    Object.addSection(Section);
  }
}

Error pgo::embedCounterRuntime(StringRef RuntimePath, StringRef ObjectPath) {
  auto Runtime = ObjectEditor::open(RuntimePath);
  if (!Runtime)
    return Runtime.takeError();
  auto Opened = ObjectEditor::open(ObjectPath);
  if (!Opened)
    return Opened.takeError();
  ObjectEditor &Object = **Opened;
  if (Object.machine() != (*Runtime)->machine())
    return makeFileError(ObjectPath,
                         "it is for another target than '" + RuntimePath + "'");
  if (Object.hasSection(COUNTER_COPIES_SECTION))
    return Error::success();

  StringMap<uint32_t> Globals;
  for (auto [Index, Symbol] : enumerate(Object.Symbols))
    if (Symbol.Entry.getBinding() != STB_LOCAL)
      Globals[Symbol.Name] = Index;
  keepAddedGroups(Object);
  if (Object.hasSection("__llvm_prf_cnts") ||
      any_of((*Runtime)->Symbols, [&](const ObjectEditor::Symbol &Symbol) {
        return Symbol.Section && Symbol.Entry.getBinding() != STB_LOCAL &&
               Globals.contains(Symbol.Name);
      }))
    // Only copies of the very same runtime may stand in for each other.
    addRuntime(Object, **Runtime, Globals,
               "__llvm_pgo_" + utohexstr(xxh3_64bits((*Runtime)->bytes())) +
                   "_");
  return Object.write(ObjectPath);
}

Error pgo::createCountsDirectory(StringRef Directory) {
  if (sys::fs::is_directory(Directory))
    return Error::success();
  if (Error E = makeDirectory(Directory))
    return E;
  // Only root's programs can become another user. Each user then adds files of
  // its own, and can neither list nor remove those of the others.
  if (geteuid() == 0)
    (void)sys::fs::setPermissions(Directory, sys::fs::perms(01733));
  return Error::success();
}

Error pgo::gatherCounts(StringRef Directory) {
  uint64_t Hash = hashOfDirectory(Directory);
  key_t Gate = COUNTER_SEGMENT_GATE(Hash);
  shmid_ds Status;
  Error Failures = Error::success();
  for (int Index = shmctl(0, SHM_INFO, &Status); Index >= 0; --Index) {
    int Segment = shmctl(Index, SHM_STAT, &Status);
    if (Segment < 0 || (Status.shm_perm.__key & ~COUNTER_SEGMENT_SLOTS) != Gate)
      continue;
    if (Status.shm_perm.__key == Gate) {
      if (Status.shm_segsz == 1)
        shmctl(Segment, IPC_RMID, nullptr);
      continue;
    }
    // Another user's counts can be ours only if we are root.
    if (Status.shm_segsz < sizeof(CounterFileHeader) ||
        (geteuid() != 0 && Status.shm_perm.cuid != geteuid()))
      continue;
    void *Address = shmat(Segment, nullptr, SHM_RDONLY);
    if (intptr_t(Address) == -1)
      continue;
    scope_exit Detach([&] { shmdt(Address); });
    if (static_cast<const CounterFileHeader *>(Address)->Directory != Hash)
      continue;
    Error E = writeFileIfChanged(
        pathIn(Directory, "memory-" + Twine(Segment) + COUNTER_FILE_SUFFIX),
        StringRef(static_cast<const char *>(Address), Status.shm_segsz));
    Failures = joinErrors(std::move(Failures), std::move(E));
    shmctl(Segment, IPC_RMID, nullptr);
  }
  return Failures;
}

Error pgo::prepareCountsDirectory(StringRef Directory) {
  // An earlier training may have been killed before it gathered its counts.
  consumeError(gatherCounts(Directory));
  if (auto EC = sys::fs::remove_directories(Directory))
    return makeFileError(Directory, EC.message());
  // Without the gate, a program that cannot count says so.
  (void)shmget(COUNTER_SEGMENT_GATE(hashOfDirectory(Directory)), 1,
               IPC_CREAT | S_IRUSR);
  return createCountsDirectory(Directory);
}
