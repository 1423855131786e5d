//===- Modules.cpp - Which code may be traced -----------------------------===//
//
// Samples are of use only in the code of a file, so bursts keep to the
// read-only executable segments of what the dynamic loader has loaded. These
// are found on first use by _dl_find_object, which is safe in a signal handler.
// An interposed dlopen would change whose run path is searched.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Modules.h"
#include "Runtime/Sampler/Outbox.h"
#include "Runtime/Sampler/Thread.h"
#include <Zydis/Zydis.h>
#include <algorithm>
#include <charconv>
#include <climits>
#include <cstring>
#include <iterator>
#include <link.h>
#include <linux/rseq.h>
#include <string_view>
#include <sys/auxv.h>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

namespace {
/// Addresses that must run in place. Past its capacity it covers more than it
/// was given, never less.
class Exclusions {
public:
  bool covers(Range R) const {
    return std::any_of(Ranges, Ranges + Size, [&](const Range &Old) {
      return Old.Begin <= R.Begin && R.End <= Old.End;
    });
  }

  void add(Range R) {
    Range *Old = std::find_if(Ranges, Ranges + Size, [&](const Range &Old) {
      return Old.Begin <= R.End && R.Begin <= Old.End;
    });
    if (Old == std::end(Ranges))
      --Old;
    if (Old == Ranges + Size)
      Ranges[Size++] = R;
    else
      *Old = {std::min(Old->Begin, R.Begin), std::max(Old->End, R.End)};
  }

  /// Shortens \p R to its part before the first exclusion.
  void clip(Range &R) const {
    for (const Range *Old = Ranges; Old != Ranges + Size; ++Old)
      if (Old->End > R.Begin)
        R.End = std::clamp(Old->Begin, R.Begin, R.End);
  }

  void clear() { Size = 0; }

private:
  Range Ranges[4096];
  unsigned Size;
};

/// A file that the dynamic loader has loaded.
struct Object {
  dl_find_object Found;
  const Elf64_Phdr *Headers = nullptr;
  unsigned NumHeaders = 0;

  bool find(uint64_t Address);
  const Elf64_Phdr *begin() const { return Headers; }
  const Elf64_Phdr *end() const { return Headers + NumHeaders; }
  Range rangeOf(const Elf64_Phdr &Header) const {
    uint64_t Begin = Found.dlfo_link_map->l_addr + Header.p_vaddr;
    return {Begin, Begin + Header.p_filesz};
  }
  const Elf64_Phdr *codeAt(uint64_t Address) const;
  std::string_view buildID() const;
};

/// One executable segment.
struct Module {
  Range Code;
  bool Traceable;
  /// These tell it from a later one at the same address.
  const void *LinkMap, *End, *UnwindTable;
};
} // namespace

static Module Modules[1024];
static std::atomic<unsigned> NumModules;

/// The restartable sequences of Modules, which the kernel knows by address.
static Exclusions Sequences;

/// Code whose protection the program has changed. It may no longer be readable
/// or executable, which the cache's checks cannot tell.
static Exclusions Patched;

/// Linking with it would keep programs from starting with an older glibc.
static Hidden<int(void *, dl_find_object *)> FindObject("_dl_find_object");

bool modules::findLoader() { return FindObject.get(); }

bool Object::find(uint64_t Address) {
  if (FindObject.get()(reinterpret_cast<void *>(Address), &Found))
    return false;
  // The kernel may have mapped the executable with gaps, and then the loader
  // reports a single segment.
  if (Found.dlfo_link_map == _r_debug.r_map) {
    Headers = reinterpret_cast<const Elf64_Phdr *>(getauxval(AT_PHDR));
    NumHeaders = getauxval(AT_PHNUM);
    return true;
  }
  for (uint64_t Start : {reinterpret_cast<uint64_t>(Found.dlfo_map_start),
                         uint64_t(Found.dlfo_link_map->l_addr)}) {
    const auto *File = reinterpret_cast<const Elf64_Ehdr *>(Start);
    if (!isReadable(Start) || memcmp(File->e_ident, ELFMAG, SELFMAG) != 0)
      continue;
    Headers = reinterpret_cast<const Elf64_Phdr *>(Start + File->e_phoff);
    NumHeaders = File->e_phnum;
    return isReadable(reinterpret_cast<uint64_t>(end()) - 1);
  }
  return false;
}

const Elf64_Phdr *Object::codeAt(uint64_t Address) const {
  for (const Elf64_Phdr &Header : *this)
    if (Header.p_type == PT_LOAD && Header.p_flags & PF_X &&
        rangeOf(Header).contains(Address))
      return &Header;
  return nullptr;
}

std::string_view Object::buildID() const {
  for (const Elf64_Phdr &Header : *this) {
    if (Header.p_type != PT_NOTE)
      continue;
    uint64_t Alignment = Header.p_align == 8 ? 8 : 4;
    for (auto [At, End] = rangeOf(Header); At + sizeof(Elf64_Nhdr) <= End;) {
      const auto *Note = reinterpret_cast<const Elf64_Nhdr *>(At);
      uint64_t Body = alignUp(At + sizeof(*Note) + Note->n_namesz, Alignment);
      if (Body + Note->n_descsz <= End && Note->n_type == NT_GNU_BUILD_ID &&
          Note->n_namesz == 4 && !memcmp(Note + 1, ELF_NOTE_GNU, 4))
        return {reinterpret_cast<const char *>(Body), Note->n_descsz};
      At = alignUp(Body + Note->n_descsz, Alignment);
    }
  }
  return {};
}

/// Sections are not loaded, so this knows a descriptor by its contents. They
/// need relocation, which puts them among the writable data.
static void findSequences(const Object &File, Range Code) {
  // The store that arms a sequence comes just before it, and stays with it: the
  // kernel disarms one when it preempts code elsewhere.
  constexpr uint64_t ArmingSize = 32;
  for (const Elf64_Phdr &Header : File) {
    if (Header.p_type != PT_LOAD || !(Header.p_flags & PF_W))
      continue;
    auto [At, End] = File.rangeOf(Header);
    for (At = alignUp(At, alignof(rseq_cs)); At < End;) {
      uint64_t PageEnd = alignUp(At + 1, PageSize);
      if (!isReadable(At))
        At = PageEnd;
      for (; At < PageEnd; At += sizeof(rseq_cs)) {
        const auto &S = *reinterpret_cast<const rseq_cs *>(At);
        if (S.version == 0 && S.flags < 8 && Code.contains(S.start_ip) &&
            S.post_commit_offset - 1 < PageSize && Code.contains(S.abort_ip))
          Sequences.add(
              {S.start_ip - ArmingSize, S.start_ip + S.post_commit_offset});
      }
    }
  }
}

/// The loader's name for a file may be relative to an earlier directory, or be
/// a link, so the kernel's is preferred.
static std::string_view pathOf(const Object &File, Range Pages,
                               char (&Buffer)[PATH_MAX]) {
  if (File.Found.dlfo_map_start ==
      reinterpret_cast<void *>(getauxval(AT_SYSINFO_EHDR)))
    return "[vdso]";
  bool IsExecutable = File.Found.dlfo_link_map == _r_debug.r_map;
  char Link[64] = "/proc/self/map_files/";
  constexpr unsigned MaxDigits = 16;
  char *End = Link + strlen(Link);
  End = std::to_chars(End, End + MaxDigits, Pages.Begin, 16).ptr;
  *End++ = '-';
  std::to_chars(End, End + MaxDigits, Pages.End, 16);
  long Size = systemCall(SYS_readlink, Link, Buffer, sizeof(Buffer));
  if (Size <= 0 && IsExecutable)
    Size = systemCall(SYS_readlink, "/proc/self/exe", Buffer, sizeof(Buffer));
  if (Size > 0)
    return {Buffer, size_t(Size)};
  return IsExecutable ? reinterpret_cast<const char *>(getauxval(AT_EXECFN))
                      : File.Found.dlfo_link_map->l_name;
}

static bool sendMapping(const Object &File, const Elf64_Phdr &Header) {
  Range Code = File.rangeOf(Header);
  Range Pages = {alignDown(Code.Begin, PageSize), alignUp(Code.End, PageSize)};
  char Buffer[PATH_MAX];
  std::string_view Path = pathOf(File, Pages, Buffer).substr(0, PATH_MAX);
  Outbox Out(Thread::current()->Tid);
  auto *Packet = Out.add<MappingPacket>(PacketKind::Mapping, Path.size() + 1);
  if (!Packet)
    return false;
  Packet->Address = Pages.Begin;
  Packet->Length = Pages.End - Pages.Begin;
  Packet->FileOffset = alignDown(Header.p_offset, PageSize);
  std::string_view ID = File.buildID();
  Packet->BuildIDSize = std::min(ID.size(), sizeof(Packet->BuildID));
  std::copy_n(ID.begin(), Packet->BuildIDSize, Packet->BuildID);
  *std::copy(Path.begin(), Path.end(), reinterpret_cast<char *>(Packet + 1)) =
      0;
  return true;
}

static const Module *findKnown(uint64_t Address) {
  for (unsigned I = 0, E = NumModules; I != E; ++I)
    if (Modules[I].Code.contains(Address))
      return &Modules[I];
  return nullptr;
}

static const Module *findOrAdd(uint64_t Address) {
  if (const Module *Known = findKnown(Address))
    return Known;
  Object File;
  const Elf64_Phdr *Header =
      File.find(Address) ? File.codeAt(Address) : nullptr;
  if (!Header || NumModules == std::size(Modules) ||
      !sendMapping(File, *Header))
    return nullptr;
  Range Code = File.rangeOf(*Header);
  findSequences(File, Code);
  // libc unloads its character set converters without calling dlclose. The
  // sampler's own code includes what reads the state of a burst.
  bool Traceable = (Header->p_flags & (PF_R | PF_W)) == PF_R &&
                   !strstr(File.Found.dlfo_link_map->l_name, "/gconv/") &&
                   !Code.contains(reinterpret_cast<uint64_t>(findOrAdd));
  Modules[NumModules] = {Code, Traceable, File.Found.dlfo_link_map,
                         File.Found.dlfo_map_end, File.Found.dlfo_eh_frame};
  return &Modules[NumModules++];
}

bool modules::isKnown(uint64_t Address) { return findKnown(Address); }

bool modules::discover(uint64_t Address) { return findOrAdd(Address); }

uint64_t modules::traceableEnd(uint64_t Address) {
  const Module *M = findOrAdd(Address);
  if (!M || !M->Traceable)
    return Address;
  Range Rest = {Address, M->Code.End};
  Sequences.clip(Rest);
  Patched.clip(Rest);
  return Rest.End;
}

bool modules::areCurrent() {
  return std::all_of(Modules, Modules + NumModules, [](const Module &M) {
    dl_find_object Found;
    return !FindObject.get()(reinterpret_cast<void *>(M.Code.Begin), &Found) &&
           Found.dlfo_link_map == M.LinkMap && Found.dlfo_map_end == M.End &&
           Found.dlfo_eh_frame == M.UnwindTable;
  });
}

void modules::forget() {
  NumModules = 0;
  Sequences.clear();
}

uint64_t modules::ownSize(bool WritableOnly) {
  uint64_t Size = 0;
  for (uint64_t Address : {reinterpret_cast<uint64_t>(findOrAdd),
                           reinterpret_cast<uint64_t>(ZydisDecoderInit)}) {
    Object File;
    if (!File.find(Address))
      continue;
    for (const Elf64_Phdr &Header : File)
      if (Header.p_type == PT_LOAD && (!WritableOnly || Header.p_flags & PF_W))
        Size += alignUp(Header.p_vaddr % PageSize + Header.p_memsz, PageSize);
  }
  return Size;
}

bool modules::holdsCode(Range Pages) {
  Object File;
  return (File.find(Pages.Begin) || File.find(Pages.End - 1)) &&
         std::any_of(File.begin(), File.end(), [&](const Elf64_Phdr &Header) {
           Range Code = File.rangeOf(Header);
           return Header.p_type == PT_LOAD && Header.p_flags & PF_X &&
                  Code.Begin < Pages.End && Pages.Begin < Code.End;
         });
}

bool modules::exclude(Range Pages) {
  if (Patched.covers(Pages))
    return false;
  Patched.add(Pages);
  return true;
}
