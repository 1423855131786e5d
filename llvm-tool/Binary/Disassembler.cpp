//===- Disassembler.cpp - Decodes single instructions ---------------------===//

#include "Binary/Disassembler.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;
using namespace llvm::pgo;

void pgo::registerTarget(Triple::ArchType Arch) {
  if (Arch == Triple::aarch64) {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64Disassembler();
  } else {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86Disassembler();
  }
}

/// BinaryFile admits these two architectures only.
static const Target &findTarget(const Triple &Arch) {
  registerTarget(Arch.getArch());
  std::string Unused;
  return *TargetRegistry::lookupTarget(Arch, Unused);
}

struct Disassembler::Target {
  Target(const llvm::Target &T, const Triple &Arch)
      : Registers(T.createMCRegInfo(Arch)),
        Syntax(T.createMCAsmInfo(*Registers, Arch, MCTargetOptions())),
        Subtarget(
            T.createMCSubtargetInfo(Arch, "", Arch.isAArch64() ? "+all" : "")),
        Opcodes(T.createMCInstrInfo()),
        Context(Arch, Syntax.get(), Registers.get(), Subtarget.get()),
        Decoder(T.createMCDisassembler(*Subtarget, Context)),
        Analysis(T.createMCInstrAnalysis(Opcodes.get())),
        Printer(T.createMCInstPrinter(Arch, Syntax->getAssemblerDialect(),
                                      *Syntax, *Opcodes, *Registers)) {
    Printer->setPrintBranchImmAsAddress(true);
  }

  bool decode(const BinaryFile &File, uint64_t Address, MCInst &Inst,
              uint64_t &Size) const {
    const CodeSection *Section = File.findCodeSection(Address);
    return Section &&
           Decoder->getInstruction(
               Inst, Size, Section->Bytes.slice(Address - Section->Address),
               Address, nulls()) != MCDisassembler::Fail;
  }

  std::unique_ptr<MCRegisterInfo> Registers;
  std::unique_ptr<MCAsmInfo> Syntax;
  std::unique_ptr<MCSubtargetInfo> Subtarget;
  std::unique_ptr<MCInstrInfo> Opcodes;
  MCContext Context;
  std::unique_ptr<MCDisassembler> Decoder;
  std::unique_ptr<MCInstrAnalysis> Analysis;
  std::unique_ptr<MCInstPrinter> Printer;
};

Disassembler::Disassembler(const BinaryFile &File) : File(File) {
  Triple Arch = File.object().makeTriple();
  MC = std::make_unique<Target>(findTarget(Arch), Arch);
}

Disassembler::~Disassembler() = default;

static InstructionKind classify(const MCInstrDesc &Desc) {
  if (Desc.isCall())
    return InstructionKind::Call;
  if (Desc.isReturn())
    return InstructionKind::Return;
  if (!Desc.isBranch())
    return InstructionKind::Plain;
  if (Desc.isIndirectBranch())
    return InstructionKind::IndirectJump;
  return Desc.isBarrier() ? InstructionKind::Jump
                          : InstructionKind::ConditionalJump;
}

MachineInstruction Disassembler::decode(uint64_t Address) const {
  MCInst Inst;
  uint64_t Size = 0;
  bool Valid = MC->decode(File, Address, Inst, Size);
  MachineInstruction Result = {Address, 0,
                               uint8_t(std::clamp<uint64_t>(Size, 1, 255)),
                               InstructionKind::Invalid, false};
  if (!Valid)
    return Result;
  Result.Kind = classify(MC->Opcodes->get(Inst.getOpcode()));
  uint64_t To;
  if (Result.isTransfer() &&
      MC->Analysis->evaluateBranch(Inst, Address, Size, To)) {
    Result.IsDirect = true;
    Result.Displacement = To - Address;
  }
  return Result;
}

void Disassembler::print(uint64_t Address, raw_ostream &OS) const {
  MCInst Inst;
  uint64_t Size = 0;
  if (!MC->decode(File, Address, Inst, Size)) {
    OS << "\t<unknown>";
    return;
  }
  // x86 branches are relative to their end, those of AArch64 to their start.
  bool IsX86 = MC->Subtarget->getTargetTriple().isX86();
  MC->Printer->printInst(&Inst, Address + (IsX86 ? Size : 0), "",
                         *MC->Subtarget, OS);
}
