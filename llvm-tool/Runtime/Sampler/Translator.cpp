//===- Translator.cpp - Copies x86-64 code so that it logs its branches ---===//
//
// A block runs from a branch target to the next unconditional branch:
//
//   header          its address, and the next block of its bucket
//   indirect entry  on to the next block unless the branch's target is this one
//   spilled entry   reloads %rax
//   body            stretches of the program's instructions, each with a check
//   exits           each logs itself and jumps to another block, or leaves
//
// A stretch ends with a branch. Its check compares the CRC of the program's
// bytes with that of the bytes that were translated, each time that it runs:
// nothing tells of a change to code, and another thread or process can make one
// in the middle of a burst.
//
// Added code changes no flag and nothing on the stack, and the return addresses
// there are the real ones. Whatever can fault comes before any effect that
// cannot be undone, so the instruction can start again in place.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Translator.h"
#include "Runtime/Sampler/Log.h"
#include "Runtime/Sampler/Switch.h"
#include "Runtime/Sampler/System.h"
#include <Zydis/Zydis.h>
#include <algorithm>
#include <cstring>
#include <initializer_list>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

namespace {
/// As instructions encode them.
enum Register : uint8_t {
  RAX = 0,
  RCX = 1,
  RBX = 3,
  RSI = 6,
  RDI = 7,
  R11 = 11
};

struct BlockHeader {
  uint64_t Address;
  uint64_t Next;
};

// Offsets in the cache of the ways to leave it: with %rax and %rcx spilled,
// where an empty bucket leads; with only %rcx spilled; and from a failed check.
constexpr uint32_t IndirectLeave = 0, DirectLeave = 12, ChangedLeave = 26;

// Offsets in a block. Its body starts with %rcx spilled.
constexpr uint32_t SpilledEntry = 30, Body = SpilledEntry + 9;

// Code behind a conditional branch may never run, so blocks are kept short.
constexpr unsigned MaxInstructions = 48, MaxConditionals = 4;
static_assert(MaxInstructions <= LogEntry::MaxInstructions);
constexpr unsigned MaxBytes = MaxInstructions * ZYDIS_MAX_INSTRUCTION_LENGTH;

/// The program's code at one moment, so that a block and its checks agree. It
/// is taken in aligned words, none of which reaches into another page.
class Snapshot {
public:
  Snapshot(uint64_t Address, uint64_t Limit);

  /// Less than the limit where there is more than a block needs, or where the
  /// code has to run in place.
  uint64_t end() const { return End; }
  const uint8_t *bytesAt(uint64_t Address) const {
    return reinterpret_cast<const uint8_t *>(Words) + (Address - Begin);
  }
  uint64_t wordAt(uint64_t Address) const {
    return Words[(Address - Begin) / 8];
  }

private:
  uint64_t Begin, End;
  uint64_t Words[MaxBytes / 8 + 2];
};

struct Instruction {
  ZydisDecodedInstruction Decoded;
  ZydisDecoderContext Context;
};

class Assembler {
public:
  explicit Assembler(Translations &Cache) : Cache(Cache) {}

  uint32_t here() const { return Cache.Size; }

  void copy(const void *Bytes, size_t Size) {
    memcpy(Cache.Writable + Cache.Size, Bytes, Size);
    Cache.Size += Size;
  }
  void emit(std::initializer_list<uint8_t> Bytes) {
    copy(Bytes.begin(), Bytes.size());
  }
  template <typename Type> void emitValue(Type Value) {
    copy(&Value, sizeof(Value));
  }

  /// Emits \p Opcode and a 32-bit displacement, whose offset it returns.
  uint32_t relative(std::initializer_list<uint8_t> Opcode, uint32_t Target) {
    emit(Opcode);
    emitValue<uint32_t>(Target - (here() + 4));
    return here() - 4;
  }
  uint32_t jump(uint32_t Target) { return relative({0xe9}, Target); }
  void retarget(uint32_t Displacement, uint32_t Target) {
    uint32_t Value = Target - (Displacement + 4);
    memcpy(Cache.Writable + Displacement, &Value, sizeof(Value));
  }

  void loadConstant(Register To, uint64_t Value) {
    emit({uint8_t(0x48 | To >> 3), uint8_t(0xb8 + To % 8)});
    emitValue(Value);
  }
  void load(Register To, size_t Field) { moveScratch(0x8b, To, Field); }
  void store(Register From, size_t Field) { moveScratch(0x89, From, Field); }

protected:
  Translations &Cache;

private:
  /// \p Field is an offset in the Scratch of whichever thread runs the code.
  void moveScratch(uint8_t Opcode, Register R, size_t Field) {
    emit({0x64, uint8_t(0x48 | R >> 3 << 2), Opcode, uint8_t(R % 8 << 3 | 4),
          0x25});
    emitValue<int32_t>(reinterpret_cast<char *>(&ThreadScratch) + Field -
                       static_cast<char *>(__builtin_thread_pointer()));
  }
};

class BlockTranslator : Assembler {
public:
  BlockTranslator(Translations &Cache, uint64_t Address, uint64_t End)
      : Assembler(Cache), Address(Address), Original(Address, End) {
    ZydisDecoderInit(&Decoder, ZYDIS_MACHINE_MODE_LONG_64,
                     ZYDIS_STACK_WIDTH_64);
  }

  uint32_t run();

private:
  enum class Outcome { GoOn, Ended, Refused };

  /// A branch whose exit has yet to be emitted.
  struct Branch {
    Exit Edge;
    unsigned Instructions;
  };

  uint32_t emitEntry(uint32_t Next);
  void emitBody();
  Outcome translateStretch();
  void emitCheck(uint64_t End);
  Outcome translateInstruction();
  Outcome translateBranch();
  Outcome translateIndirect(ExitKind Kind);
  Outcome translateRIPRelative();
  void pushReturnAddress();
  void emitLog(const Branch &B, ExitKind Kind);
  void emitDirectExit(Branch B, ExitKind Kind);
  void markOrigin(int Borrowed);
  void borrow(Register R, int Index);

  const uint8_t *bytes() const { return Original.bytesAt(Address); }
  uint64_t next() const { return Address + Inst.length; }
  bool isRIPRelative() const {
    return Inst.attributes & ZYDIS_ATTRIB_HAS_MODRM &&
           Inst.raw.modrm.mod == 0 && Inst.raw.modrm.rm == 5;
  }
  Branch branchTo(uint64_t Target) const {
    return {{Address, Target, 0, Inst.length}, Instructions};
  }

  uint64_t Address;
  Snapshot Original;
  ZydisDecoder Decoder;
  ZydisDecoderContext Context;
  ZydisDecodedInstruction Inst;
  unsigned Instructions = 0;
  /// Whether the last Origin also covers the next instruction, if it is copied.
  bool Copying = false;
  Branch Conditionals[MaxConditionals];
  unsigned NumConditionals = 0;
};
} // namespace

Snapshot::Snapshot(uint64_t Address, uint64_t Limit)
    : Begin(alignDown(Address, 8)), End(std::min(Limit, Address + MaxBytes)) {
  // Writable code could change the rest of its own stretch, after the check.
  for (uint64_t Page = alignDown(Address, PageSize); Page < End;
       Page += PageSize)
    if (!isReadable(Page) || isWritable(Page))
      End = std::max(Address, Page);
  if (End != Address && !copyCode(Words, Begin, alignUp(End, 8) - Begin))
    End = Address;
}

static bool isBranch(const ZydisDecodedInstruction &Inst) {
  switch (Inst.meta.category) {
  case ZYDIS_CATEGORY_CALL:
  case ZYDIS_CATEGORY_COND_BR:
  case ZYDIS_CATEGORY_RET:
  case ZYDIS_CATEGORY_UNCOND_BR:
    return true;
  default:
    return false;
  }
}

/// Instructions that enter the kernel, are meant to trap, or change what the
/// added code relies on.
static bool mustRunInPlace(const ZydisDecodedInstruction &Inst) {
  switch (Inst.meta.category) {
  case ZYDIS_CATEGORY_INTERRUPT:
  case ZYDIS_CATEGORY_IO:
  case ZYDIS_CATEGORY_IOSTRINGOP:
  case ZYDIS_CATEGORY_PKU:
  case ZYDIS_CATEGORY_RDWRFSGS:
  case ZYDIS_CATEGORY_SEGOP:
  case ZYDIS_CATEGORY_SGX:
  case ZYDIS_CATEGORY_SYSCALL:
  case ZYDIS_CATEGORY_SYSRET:
  case ZYDIS_CATEGORY_UINTR:
  case ZYDIS_CATEGORY_VTX:
  case ZYDIS_CATEGORY_WAITPKG:
    return true;
  default:
    break;
  }
  switch (Inst.mnemonic) {
  case ZYDIS_MNEMONIC_CPUID: // Programs serialize with it after a patch.
  case ZYDIS_MNEMONIC_MWAITX:
  case ZYDIS_MNEMONIC_POPF:
  case ZYDIS_MNEMONIC_POPFQ:
  case ZYDIS_MNEMONIC_SERIALIZE:
  case ZYDIS_MNEMONIC_UD0:
  case ZYDIS_MNEMONIC_UD1:
  case ZYDIS_MNEMONIC_UD2:
    return true;
  case ZYDIS_MNEMONIC_MOV: // To a segment register.
    return Inst.opcode == 0x8e;
  case ZYDIS_MNEMONIC_POP: // Likewise.
    return Inst.opcode_map == ZYDIS_OPCODE_MAP_0F;
  default:
    return Inst.attributes & ZYDIS_ATTRIB_IS_PRIVILEGED;
  }
}

void BlockTranslator::markOrigin(int Borrowed) {
  if (!Copying || Borrowed != Origin::Copied) {
    uint32_t Index = Cache.NumOrigins.load(std::memory_order_relaxed);
    Cache.Table->Origins[Index] = {Address, here(), Borrowed};
    Cache.NumOrigins.store(Index + 1, std::memory_order_release);
  }
  Copying = Borrowed == Origin::Copied;
}

void BlockTranslator::borrow(Register R, int Index) {
  store(R, offsetof(Scratch, Spill));
  markOrigin(Index);
}

/// %rcx must be spilled. Leaves it 0 if the log is now full.
void BlockTranslator::emitLog(const Branch &B, ExitKind Kind) {
  LogEntry Entry = {0, LogEntry::makeTag(Cache.NumExits, B.Instructions, Kind),
                    0};
  Cache.Table->Exits[Cache.NumExits++] = B.Edge;
  load(RCX, offsetof(Scratch, Cursor));
  if (Entry.isIndirect())
    emit({0x48, 0x89, 0x01});                  // mov %rax, (%rcx)
  emit({0xc7, 0x41, offsetof(LogEntry, Tag)}); // movl $Tag, Tag(%rcx)
  emitValue(Entry.Tag);
  if (Entry.isCall() || Entry.isReturn())
    emit({0x89, 0x69, offsetof(LogEntry, FramePointer)}); // mov %ebp, ...
  emit({0x48, 0x8d, 0x49, sizeof(LogEntry)});             // lea 16(%rcx), %rcx
  store(RCX, offsetof(Scratch, Cursor));
  emit({0x0f, 0xb7, 0xc9}); // movzwl %cx, %ecx
}

/// %rcx must be spilled.
void BlockTranslator::emitDirectExit(Branch B, ExitKind Kind) {
  emitLog(B, Kind);
  if (Kind != ExitKind::Stop) {
    // The displacement is aligned, so that it can change while it runs.
    constexpr uint32_t SkipSize = 2, JumpSize = 5;
    uint32_t Padding = -(here() + SkipSize + 1) % 4;
    emit({0xe3, uint8_t(Padding + JumpSize)}); // jrcxz
    for (; Padding; --Padding)
      emit({0x2e}); // A branch ignores a %cs prefix, which takes no time.
    uint32_t Block = findBlock(Cache, B.Edge.To);
    Cache.Table->Exits[Cache.NumExits - 1].Link =
        jump(Block ? Block + Body : DirectLeave);
  }
  jump(DirectLeave);
}

void BlockTranslator::pushReturnAddress() {
  loadConstant(RCX, next());
  emit({0x51}); // push %rcx
}

BlockTranslator::Outcome BlockTranslator::translateIndirect(ExitKind Kind) {
  bool UsesFS = Inst.attributes & ZYDIS_ATTRIB_HAS_SEGMENT_FS;
  bool UsesGS = Inst.attributes & ZYDIS_ATTRIB_HAS_SEGMENT_GS;
  borrow(RCX, REG_RCX);
  if (Kind == ExitKind::Return) {
    emit({0x59}); // pop %rcx
  } else {
    // The branch's operand becomes the source of a move to %rcx.
    if (isRIPRelative())
      loadConstant(RCX, next() + Inst.raw.disp.value);
    if (UsesFS || UsesGS)
      emit({uint8_t(UsesFS ? 0x64 : 0x65)});
    if (isRIPRelative()) {
      emit({0x48, 0x8b, 0x09}); // mov (%rcx), %rcx
    } else {
      const auto &ModRM = Inst.raw.modrm;
      emit({uint8_t(0x48 | Inst.raw.rex.X << 1 | Inst.raw.rex.B), 0x8b,
            uint8_t(ModRM.mod << 6 | RCX << 3 | ModRM.rm)});
      copy(bytes() + ModRM.offset + 1, Inst.length - ModRM.offset - 1);
    }
  }
  store(RCX, offsetof(Scratch, Target));
  if (Kind == ExitKind::IndirectCall)
    pushReturnAddress();
  store(RAX, offsetof(Scratch, SecondSpill));
  load(RAX, offsetof(Scratch, Target));
  emitLog(branchTo(0), Kind);
  emit({0xe3, 29});         // jrcxz, to the last jump
  emit({0x0f, 0xb7, 0xc8}); // movzwl %ax, %ecx
  loadConstant(RAX, reinterpret_cast<uint64_t>(Cache.Table->Buckets));
  emit({0x8b, 0x0c, 0x88});        // mov (%rax,%rcx,4), %ecx
  relative({0x48, 0x8d, 0x05}, 0); // lea Code(%rip), %rax
  emit({0x48, 0x8d, 0x0c, 0x08});  // lea (%rax,%rcx), %rcx
  emit({0xff, 0xe1});              // jmp *%rcx
  jump(IndirectLeave);
  return Outcome::Ended;
}

BlockTranslator::Outcome BlockTranslator::translateBranch() {
  // Processors disagree on what a 16-bit branch does.
  if (Inst.attributes & ZYDIS_ATTRIB_HAS_ADDRESSSIZE &&
      Inst.opcode != 0xe8) // A linker's padding for a relaxed call.
    return Outcome::Refused;
  if (Inst.attributes & ZYDIS_ATTRIB_HAS_OPERANDSIZE && !Inst.raw.rex.W)
    return Outcome::Refused;

  bool OneByte = Inst.opcode_map == ZYDIS_OPCODE_MAP_DEFAULT;
  Branch B = branchTo(next() + Inst.raw.imm[0].value.s);
  if ((Inst.opcode & 0xf0) == (OneByte ? 0x70 : 0x80)) { // jcc
    B.Edge.Link = relative({0x0f, uint8_t(0x80 | (Inst.opcode & 15))}, 0);
  } else if (OneByte && (Inst.opcode & 0xfc) == 0xe0) { // loop, jrcxz
    emit({Inst.opcode, 2, 0xeb, 5}); // These have no long form.
    B.Edge.Link = jump(0);
  }
  if (B.Edge.Link) {
    Conditionals[NumConditionals++] = B;
    Copying = false;
    return Outcome::GoOn;
  }

  switch (OneByte ? Inst.opcode : 0) {
  case 0xe9:
  case 0xeb:
    borrow(RCX, REG_RCX);
    emitDirectExit(B, ExitKind::Jump);
    return Outcome::Ended;
  case 0xe8:
    borrow(RCX, REG_RCX);
    pushReturnAddress();
    emitDirectExit(B, ExitKind::Call);
    return Outcome::Ended;
  case 0xc3:
    return translateIndirect(ExitKind::Return);
  case 0xff:
    if (Inst.raw.modrm.reg == 2)
      return translateIndirect(ExitKind::IndirectCall);
    if (Inst.raw.modrm.reg == 4)
      return translateIndirect(ExitKind::IndirectJump);
    return Outcome::Refused;
  default:
    return Outcome::Refused;
  }
}

/// The cache can be far from the code, so a register that the instruction does
/// not use stands in for %rip.
BlockTranslator::Outcome BlockTranslator::translateRIPRelative() {
  ZydisDecodedOperand Operands[ZYDIS_MAX_OPERAND_COUNT];
  if (Inst.address_width != 64 ||
      ZYAN_FAILED(ZydisDecoderDecodeOperands(&Decoder, &Context, &Inst,
                                             Operands, Inst.operand_count)))
    return Outcome::Refused;

  // This bit means nothing for %rip, but would select another register.
  bool Extended = true;
  switch (Inst.encoding) {
  case ZYDIS_INSTRUCTION_ENCODING_LEGACY:
    Extended = Inst.raw.rex.B;
    break;
  case ZYDIS_INSTRUCTION_ENCODING_VEX:
    Extended = !Inst.raw.vex.B;
    break;
  case ZYDIS_INSTRUCTION_ENCODING_EVEX:
    Extended = !Inst.raw.evex.B;
    break;
  default:
    break;
  }
  if (Extended)
    return Outcome::Refused;

  for (auto [R, Index] : {std::pair(RSI, REG_RSI), std::pair(RDI, REG_RDI),
                          std::pair(RBX, REG_RBX)}) {
    auto IsR = [Wanted =
                    ZYDIS_REGISTER_RAX + R](const ZydisDecodedOperand &Op) {
      return Op.type == ZYDIS_OPERAND_TYPE_REGISTER &&
             ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64,
                                              Op.reg.value) == Wanted;
    };
    if (std::any_of(Operands, Operands + Inst.operand_count, IsR))
      continue;
    borrow(R, Index);
    loadConstant(R, next());
    uint8_t *ModRM = Cache.Writable + here() + Inst.raw.modrm.offset;
    copy(bytes(), Inst.length);
    *ModRM = 2 << 6 | Inst.raw.modrm.reg << 3 | R;
    load(R, offsetof(Scratch, Spill));
    return Outcome::GoOn;
  }
  return Outcome::Refused;
}

BlockTranslator::Outcome BlockTranslator::translateInstruction() {
  ++Instructions;
  if (isBranch(Inst))
    return Inst.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY
               ? translateBranch()
               : Outcome::Refused;
  if (isRIPRelative())
    return translateRIPRelative();
  markOrigin(Origin::Copied);
  copy(bytes(), Inst.length);
  return Outcome::GoOn;
}

/// Checks the code from Address to \p End, with crc32 because it changes no
/// flag. %rcx must be spilled, and is reloaded.
__attribute__((target("crc32"))) void BlockTranslator::emitCheck(uint64_t End) {
  store(R11, offsetof(Scratch, SecondSpill));
  markOrigin(Origin::Check);
  loadConstant(R11, Address);
  emit({0xb9, 0, 0, 0, 0}); // mov $0, %ecx
  uint32_t Expected = 0;
  for (uint64_t Word = alignDown(Address, 8); Word < End; Word += 8) {
    Expected = __builtin_ia32_crc32di(Expected, Original.wordAt(Word));
    int32_t Offset = Word - Address;
    emit({0xf2, 0x49, 0x0f, 0x38, 0xf1}); // crc32q Offset(%r11), %rcx
    if (Offset <= INT8_MAX) {
      emit({0x4b, uint8_t(Offset)});
    } else {
      emit({0x8b});
      emitValue(Offset);
    }
  }
  emit({0x8d, 0x89}); // lea -Expected(%rcx), %ecx
  emitValue(-Expected);
  emit({0xe3, 5}); // jrcxz, over the jump
  jump(ChangedLeave);
  load(R11, offsetof(Scratch, SecondSpill));
  load(RCX, offsetof(Scratch, Spill));
}

/// %rcx must be spilled.
BlockTranslator::Outcome BlockTranslator::translateStretch() {
  // The check comes first, and has to know where the stretch ends.
  Instruction Stretch[MaxInstructions], *Last = Stretch;
  uint64_t End = Address;
  Outcome AtEnd = Outcome::GoOn;
  while (Last != Stretch + MaxInstructions - Instructions) {
    if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(
            &Decoder, &Last->Context, Original.bytesAt(End),
            Original.end() - End, &Last->Decoded)) ||
        mustRunInPlace(Last->Decoded)) {
      AtEnd = Outcome::Refused;
      break;
    }
    End += Last->Decoded.length;
    if (isBranch(Last++->Decoded))
      break;
  }
  emitCheck(End);
  for (const Instruction *Next = Stretch; Next != Last; ++Next) {
    Inst = Next->Decoded;
    Context = Next->Context;
    if (Outcome Result = translateInstruction(); Result != Outcome::GoOn)
      return Result;
    Address = next();
  }
  return AtEnd;
}

void BlockTranslator::emitBody() {
  Outcome Last = Outcome::GoOn;
  while (Last == Outcome::GoOn && Instructions != MaxInstructions &&
         NumConditionals != MaxConditionals) {
    Last = translateStretch();
    if (Last == Outcome::Ended)
      return;
    store(RCX, offsetof(Scratch, Spill));
  }
  emitDirectExit({{Address, Address, 0, 0}, Instructions},
                 Last == Outcome::Refused ? ExitKind::Stop
                                          : ExitKind::Continue);
}

uint32_t BlockTranslator::emitEntry(uint32_t Next) {
  Cache.Size = (Cache.Size + 15) & ~15;
  emitValue(BlockHeader{Address, Next});
  uint32_t Block = here();
  load(RCX, offsetof(Scratch, Target));
  loadConstant(RAX, -Address);
  emit({0x48, 0x8d, 0x0c, 0x08}); // lea (%rax,%rcx), %rcx
  emit({0xe3, 5});                // jrcxz, to the spilled entry
  jump(Next);
  load(RAX, offsetof(Scratch, SecondSpill));
  return Block;
}

uint32_t BlockTranslator::run() {
  if (Original.end() == Address)
    return 0;
  uint32_t &Bucket = Cache.Table->Buckets[uint16_t(Address)];
  uint32_t Block = emitEntry(Bucket);
  emitBody();
  for (const Branch *B = Conditionals; B != Conditionals + NumConditionals;
       ++B) {
    retarget(B->Edge.Link, here());
    store(RCX, offsetof(Scratch, Spill));
    emitDirectExit(*B, ExitKind::Conditional);
  }
  __atomic_store_n(&Bucket, Block, __ATOMIC_RELEASE);
  return Block;
}

void sampler::startTranslations(Translations &Cache) {
  Cache.Size = Cache.NumExits = Cache.NumOrigins = 0;
  Assembler Out(Cache);
  Out.loadConstant(RAX, reinterpret_cast<uint64_t>(leaveCache));
  Out.emit({0xff, 0xe0}); // jmp *%rax
  Out.store(RAX, offsetof(Scratch, SecondSpill));
  Out.jump(IndirectLeave);
  Out.store(R11, offsetof(Scratch, Changed));
  Out.load(R11, offsetof(Scratch, SecondSpill));
  Out.jump(DirectLeave);
}

uint32_t sampler::findBlock(const Translations &Cache, uint64_t Address) {
  uint32_t Block = __atomic_load_n(&Cache.Table->Buckets[uint16_t(Address)],
                                   __ATOMIC_ACQUIRE);
  while (Block) {
    const auto &Header =
        reinterpret_cast<const BlockHeader *>(Cache.Code + Block)[-1];
    if (Header.Address == Address)
      break;
    Block = Header.Next;
  }
  return Block;
}

uint32_t sampler::translateBlock(Translations &Cache, uint64_t Address,
                                 uint64_t End) {
  return BlockTranslator(Cache, Address, End).run();
}

void sampler::linkExit(Translations &Cache, const Exit &From, uint32_t Block) {
  __atomic_store_n(reinterpret_cast<uint32_t *>(Cache.Writable + From.Link),
                   Block + Body - (From.Link + 4), __ATOMIC_RELEASE);
}

const void *sampler::spilledEntry(const Translations &Cache, uint32_t Block) {
  return Cache.Code + Block + SpilledEntry;
}
