//===- BitcodeLists.cpp - Which functions instrumented bitcode has --------===//

#include "Driver/BitcodeLists.h"
#include "Driver/FunctionLists.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"

using namespace llvm;
using namespace llvm::pgo;

Error pgo::listCountedBitcode(MemoryBufferRef Bitcode, Notes &To) {
  LLVMContext Context;
  auto M = getLazyBitcodeModule(Bitcode, Context,
                                /*ShouldLazyLoadMetadata=*/true);
  if (!M)
    return createFileError(Bitcode.getBufferIdentifier(), M.takeError());
  for (const Function &F : **M)
    if (F.isDeclaration())
      listFunctionsInIR(("declare @" + F.getName()).str(), To);
  StringSet<> Shared;
  StringRef Names;
  for (const GlobalVariable &Variable : (*M)->globals()) {
    StringRef Name = Variable.getName();
    if (Name.starts_with(getInstrProfNamesVarName()))
      Names = cast<ConstantDataArray>(Variable.getInitializer())->getAsString();
    else if (!Variable.hasLocalLinkage() &&
             Name.consume_front(getInstrProfCountersVarPrefix()))
      Shared.insert_range(ArrayRef{Name, Name.rsplit('.').first});
  }
  return readAndDecodeStrings(Names, [&](StringRef Key) {
    auto [Unit, Name] = getParsedIRPGOName(Key);
    auto &Others = Shared.contains(Name) ? To.Shared : To.Globals;
    (Unit.empty() ? Others : To.Locals).push_back(Name.str());
    return Error::success();
  });
}
