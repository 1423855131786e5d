// Optimizes a file of LLVM IR and compiles it for x86-64. Linked from LLVM's
// static libraries, this is a program with megabytes of hot code.

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>

int main(int Argc, char **Argv) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();

  const char *Triple = "x86_64-linux-gnu";
  char *Message = "usage: compiler <bitcode>";
  LLVMMemoryBufferRef Input, Object;
  LLVMModuleRef Module;
  LLVMTargetRef Target;
  if (Argc != 2 ||
      LLVMCreateMemoryBufferWithContentsOfFile(Argv[1], &Input, &Message) ||
      LLVMParseIRInContext2(LLVMContextCreate(), Input, &Module, &Message) ||
      LLVMGetTargetFromTriple(Triple, &Target, &Message)) {
    fprintf(stderr, "%s\n", Message);
    return 1;
  }
  LLVMTargetMachineRef Machine =
      LLVMCreateTargetMachine(Target, Triple, "", "", LLVMCodeGenLevelDefault,
                              LLVMRelocPIC, LLVMCodeModelDefault);
  if (LLVMRunPasses(Module, "default<O2>", Machine,
                    LLVMCreatePassBuilderOptions()) ||
      LLVMTargetMachineEmitToMemoryBuffer(Machine, Module, LLVMObjectFile,
                                          &Message, &Object))
    return 1;
  printf("%zu bytes\n", LLVMGetBufferSize(Object));
  return 0;
}
