//===- FlowBuilder.h - Building branches and loops in the order of source -===//

#ifndef LLVM_PGO_PLUGIN_LIBRARY_FLOWBUILDER_H
#define LLVM_PGO_PLUGIN_LIBRARY_FLOWBUILDER_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/BranchProbability.h"

namespace llvm::pgo {

/// How often a condition is guessed to hold, against how often not.
struct Odds {
  Odds(uint32_t For, uint32_t Against = 1) : For(For), Against(Against) {}
  Odds(BranchProbability Chance)
      : Odds(Chance.getNumerator(), Chance.getCompl().getNumerator()) {}
  uint32_t For, Against;
};

class FlowBuilder : public IRBuilder<> {
public:
  using IRBuilder<>::IRBuilder;

  /// Builds \p Then for when \p Condition holds, and goes on for when not.
  /// \p Then must end its last block.
  void when(Value *Condition, Odds Guess, function_ref<void()> Then);
  /// The same, but goes on after \p Then as well.
  void onlyIf(Value *Condition, Odds Guess, function_ref<void()> Then);

  /// Starts a loop, and returns its variables, which begin as \p Initial.
  SmallVector<PHINode *> loop(ArrayRef<Value *> Initial);
  /// Starts the next round of the loop of \p Variables, with them as \p Next.
  void repeat(ArrayRef<PHINode *> Variables, ArrayRef<Value *> Next);
  /// Does that if \p Condition holds, and goes on for when not.
  void repeatIf(Value *Condition, Odds Guess, ArrayRef<PHINode *> Variables,
                ArrayRef<Value *> Next) {
    when(Condition, Guess, [&] { repeat(Variables, Next); });
  }

  Value *at(Value *Base, int64_t Offset) {
    return CreatePtrAdd(Base, getInt64(Offset));
  }
  /// Loads the field at \p Offset, which is aligned as its type is.
  Value *field(Type *T, Value *Object, int64_t Offset) {
    return CreateLoad(T, at(Object, Offset));
  }
  Value *loadUnaligned(Type *T, Value *Base, Value *Offset) {
    return CreateAlignedLoad(T, CreatePtrAdd(Base, Offset), Align(1));
  }
  /// Returns the address of \p Value in read-only memory.
  Constant *constant(Constant *Value, const Twine &Name);
  Module &module() { return *GetInsertBlock()->getModule(); }

protected:
  BasicBlock *addBlock();
  /// Goes on for when \p Condition holds, and to \p Else when not.
  void fork(Value *Condition, Odds Guess, BasicBlock *Else);
};

/// Builds code in front of an instruction, which becomes the slow path. If the
/// new code never takes that path, the instruction is erased.
class FastPath : public FlowBuilder {
public:
  explicit FastPath(Instruction &Call);
  ~FastPath();

  /// Takes the slow path unless \p Condition holds.
  void require(Value *Condition, Odds Guess) { fork(Condition, Guess, Slow); }
  void giveUp() { CreateBr(Slow); }
  /// Skips the call, which would have returned \p Returned.
  void finish(Value *Returned = nullptr);
  void finishIf(Value *Condition, Odds Guess, Value *Returned) {
    when(Condition, Guess, [&] { finish(Returned); });
  }
  /// Makes \p Later, which the call dominates, a part of the slow path. The
  /// fast path, which must finish here and nowhere else, gives \p Result for
  /// it.
  void replaceToo(Instruction &Later, Value *Result);

private:
  BasicBlock *Slow, *Done;
  PHINode *Result = nullptr;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_LIBRARY_FLOWBUILDER_H
