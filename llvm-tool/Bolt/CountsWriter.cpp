//===- CountsWriter.cpp - Keeping BOLT's second process out of the way ----===//
//
// The runtime makes its system calls in inline assembly, so their bytes do not
// depend on what compiled it. It uses no vector register, as it runs between
// the program's instructions and saves none.
//
//===----------------------------------------------------------------------===//

#include "Bolt/CountsWriter.h"
#include "Binary/BinaryFile.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::pgo;

// clang-format off
/// What the runtime has: movq $number, %rax; syscall.
static constexpr uint8_t Fork[] =      {0x48, 0xc7, 0xc0,  57, 0, 0, 0, 0x0f, 0x05};
static constexpr uint8_t GetParent[] = {0x48, 0xc7, 0xc0, 110, 0, 0, 0, 0x0f, 0x05};

static constexpr uint8_t CallDetachedFork[sizeof(Fork)] = {
    0x0f, 0x1f, 0x40, 0x00,       // nop
    0xe8, 0, 0, 0, 0,             // call DetachedFork
};

/// By now a short program may have ended, and left the writer to a parent that
/// lasts for all of training.
static constexpr uint8_t RecallParent[sizeof(GetParent)] = {
    0x0f, 0x1f, 0x40, 0x00,       // nop
    0x66, 0x44, 0x0f, 0x7e, 0xf8, // movd %xmm15, %eax
};

static constexpr uint8_t DetachedFork[] = {
    0x57, 0x56, 0x52, 0x53,       // push %rdi, %rsi, %rdx and %rbx
    0x48, 0x8d, 0x1d, 0, 0, 0, 0, // lea CountsFileName(%rip), %rbx
    0xb8, 39, 0, 0, 0,            // mov $SYS_getpid, %eax
    0x0f, 0x05,                   // syscall
    0x89, 0xc2,                   // mov %eax, %edx
    0x31, 0xff,                   // xor %edi, %edi: no SIGCHLD, so no wait
    0x31, 0xf6,                   // xor %esi, %esi: the same stack
    0xb8, 56, 0, 0, 0,            // mov $SYS_clone, %eax
    0x0f, 0x05,                   // syscall
    0x85, 0xc0,                   // test %eax, %eax
    0x75, 45,                     // jnz 3f
    0x66, 0x44, 0x0f, 0x6e, 0xfa, // movd %edx, %xmm15
    0xb8, 112, 0, 0, 0,           // mov $SYS_setsid, %eax
    0x0f, 0x05,                   // syscall
    0x89, 0xc2,                   // 1: mov %eax, %edx: our own ID
    0x83, 0xe2, 0x0f,             // and $15, %edx
    0x00, 0x13,                   // add %dl, (%rbx)
    0x48, 0xff, 0xc3,             // inc %rbx
    0xc1, 0xe8, 0x04,             // shr $4, %eax
    0x75, 0xf1,                   // jnz 1b
    0xbf, 0xff, 0x03, 0, 0,       // mov $1023, %edi
    0xb8, 3, 0, 0, 0,             // 2: mov $SYS_close, %eax
    0x0f, 0x05,                   // syscall
    0xff, 0xcf,                   // dec %edi
    0x79, 0xf5,                   // jns 2b
    0x31, 0xc0,                   // xor %eax, %eax
    0x5b, 0x5a, 0x5e, 0x5f,       // 3: pop %rbx, %rdx, %rsi and %rdi
    0xc3,                         // ret
};
// clang-format on
static constexpr size_t AfterLea = 11;

/// The address of the name of the file of counts, in the runtime's data.
static std::optional<uint64_t> findFileName(const BinaryFile &File) {
  StringRef Data = File.findSection(".bolt.instr.counters").value_or("");
  size_t Position = Data.rfind(CountsFileName);
  if (Position == StringRef::npos)
    return std::nullopt;
  uint64_t Offset = Data.data() + Position - File.object().getData().data();
  for (const Segment &S : File.segments())
    if (Offset - S.FileOffset < S.FileSize)
      return S.Address + Offset - S.FileOffset;
  return std::nullopt;
}

Expected<bool> pgo::detachCountsWriter(StringRef Path, uint64_t SpareAddress) {
  auto File = BinaryFile::open(Path);
  if (!File)
    return File.takeError();
  const CodeSection *Runtime = (*File)->findCodeSection(SpareAddress);
  std::optional<uint64_t> FileName = findFileName(**File);
  if (!Runtime || !FileName || (*File)->object().getArch() != Triple::x86_64)
    return false;
  StringRef Code = toStringRef(Runtime->Bytes);
  StringRef OldFork = toStringRef(ArrayRef(Fork));
  StringRef OldGetParent = toStringRef(ArrayRef(GetParent));
  if (Code.count(OldFork) != 1 || Code.count(OldGetParent) != 1)
    return false;

  StringRef Original = (*File)->object().getData();
  std::string Edited = Original.str();
  char *NewCode = Edited.data() + (Code.data() - Original.data());
  char *Spare = NewCode + (SpareAddress - Runtime->Address);
  copy(DetachedFork, Spare);
  support::endian::write32le(Spare + AfterLea - 4,
                             *FileName - (SpareAddress + AfterLea));
  copy(RecallParent, NewCode + Code.find(OldGetParent));
  char *AfterCall = copy(CallDetachedFork, NewCode + Code.find(OldFork));
  support::endian::write32le(AfterCall - 4, Spare - AfterCall);
  if (Error E = writeProgram(Path, Edited, Path))
    return E;
  return true;
}
