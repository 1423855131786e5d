//===- StdString.h - Code that works on a string of libstdc++ -------------===//

#ifndef LLVM_PGO_PLUGIN_LIBRARY_STDSTRING_H
#define LLVM_PGO_PLUGIN_LIBRARY_STDSTRING_H

#include "Plugin/Library/FlowBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

namespace llvm::pgo {

/// The ABI fixes the layout: the address of the text, the length, and then
/// either the capacity or the text itself, with room for 15 characters.
class StdString {
  enum Field { Length = 8, Local = 16 };
  FastPath &B;

public:
  StdString(FastPath &B, Value *Object)
      : B(B), Object(Object), Text(B.CreateLoad(B.getPtrTy(), Object)),
        Size(B.field(B.getInt64Ty(), Object, Length)) {}

  /// Requires room for \p Count characters from \p Place on, writes them, and
  /// ends the string there. \p Source is their address, or the one to repeat.
  MemIntrinsic &replaceRest(Value *Place, Value *Source, Value *Count);

  Value *const Object, *const Text, *const Size;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_LIBRARY_STDSTRING_H
