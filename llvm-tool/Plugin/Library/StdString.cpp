//===- StdString.cpp - Code that works on a string of libstdc++ -----------===//

#include "Plugin/Library/StdString.h"

using namespace llvm;
using namespace llvm::pgo;

MemIntrinsic &StdString::replaceRest(Value *Place, Value *Source,
                                     Value *Count) {
  // A short text may leave the capacity's bytes uninitialized. Were the load
  // not volatile, the optimizer would read them regardless, and might test
  // them.
  Value *Inside = B.at(Object, Local);
  Value *Capacity = B.CreateLoad(
      B.getInt64Ty(),
      B.CreateSelect(B.CreateICmpEQ(Text, Inside),
                     B.constant(B.getInt64(15), "local_capacity"), Inside),
      /*isVolatile=*/true);
  B.require(B.CreateICmpULE(Count, B.CreateSub(Capacity, Place)), 9);
  Value *To = B.CreatePtrAdd(Text, Place);
  // The source may be a part of this string.
  CallInst *Write = Source->getType()->isPointerTy()
                        ? B.CreateMemMove(To, Align(1), Source, Align(1), Count)
                        : B.CreateMemSet(To, Source, Count, Align(1));
  B.CreateStore(B.CreateAdd(Place, Count), B.at(Object, Length));
  B.CreateStore(B.getInt8(0), B.CreatePtrAdd(To, Count));
  return *cast<MemIntrinsic>(Write);
}
