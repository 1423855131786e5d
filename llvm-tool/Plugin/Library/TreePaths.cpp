//===- TreePaths.cpp - Fast paths for std::map and std::set ---------------===//
//
// libstdc++ keeps the steps of their iterators in its shared library. Its ABI
// fixes the tree: a node has a colour, a parent and two children. The end is a
// red node whose parent is the root, and whose children are the first and the
// last node. It is the parent of the root, which is black.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Library/FlowBuilder.h"
#include "Plugin/Library/Paths.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
enum Field { Colour = 0, Parent = 8, Left = 16, Right = 24 };
} // namespace

static Value *follow(FastPath &B, Value *Node, Field Link) {
  return B.field(B.getPtrTy(), Node, Link);
}

static Value *isRed(FastPath &B, Value *Node) {
  return B.CreateIsNull(B.field(B.getInt32Ty(), Node, Colour));
}

/// Finishes with the node that is next to \p Start on its side \p Ahead.
static StringRef step(FastPath &B, Value *Start, Field Ahead, Field Behind) {
  Value *Child = follow(B, Start, Ahead);
  B.when(B.CreateIsNotNull(Child), 1, [&] {
    PHINode *Node = B.loop(Child).front();
    Value *Nearer = follow(B, Node, Behind);
    B.repeatIf(B.CreateIsNotNull(Nearer), 1, Node, Nearer);
    B.finish(Node);
  });
  PHINode *Node = B.loop(Start).front();
  Value *Above = follow(B, Node, Parent);
  B.repeatIf(B.CreateICmpEQ(follow(B, Above, Ahead), Node), 1, Node, Above);
  // From a root that is the last node, the climb has gone one past the end.
  B.finishIf(B.CreateICmpEQ(follow(B, Node, Ahead), Above), {1, 99}, Node);
  B.finish(Above);
  return "step through a tree inlined";
}

static StringRef stepForward(CallBase &Call) {
  FastPath B(Call);
  return step(B, Call.getArgOperand(0), Right, Left);
}

static StringRef stepBack(CallBase &Call) {
  FastPath B(Call);
  Value *Node = Call.getArgOperand(0);
  Value *Grandparent = follow(B, follow(B, Node, Parent), Parent);
  Value *IsOwn = B.CreateICmpEQ(Grandparent, Node);
  B.when(B.CreateAnd(IsOwn, isRed(B, Node)), {1, 4},
         [&] { B.finish(follow(B, Node, Right)); });
  return step(B, Node, Left, Right);
}

ArrayRef<LibraryPath> pgo::treePaths() {
  static constexpr LibraryPath Paths[] = {
      {"_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base", "pp", stepBack},
      {"_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base", "pp", stepBack},
      {"_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base", "pp", stepForward},
      {"_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base", "pp", stepForward}};
  return Paths;
}
