//===- CallPaths.cpp - Call stacks as small integers ----------------------===//

#include "Samples/CallPaths.h"

using namespace llvm;
using namespace llvm::pgo;

PathID PathTrie::find(ArrayRef<uint64_t> Labels) {
  PathID Path = EmptyPath;
  for (uint64_t Label : Labels)
    Path = child(Path, Label);
  return Path;
}

SmallVector<uint64_t, 32> PathTrie::labels(PathID Path) const {
  SmallVector<uint64_t, 32> Labels;
  for (; Path != EmptyPath && Labels.size() < MaxPathLength;
       Path = parent(Path))
    Labels.push_back(label(Path));
  std::reverse(Labels.begin(), Labels.end());
  return Labels;
}

uint64_t FrameTable::intern(const SourceFrame &Frame) {
  auto [Found, IsNew] = Labels.try_emplace(
      {Frame.Function, Frame.Location, Frame.Discriminator}, Frames.size());
  if (IsNew)
    Frames.push_back(Frame);
  return Found->second;
}

void pgo::shortenPath(SmallVectorImpl<uint64_t> &Labels, size_t MaxCycle,
                      size_t MaxLength) {
  for (size_t Cycle = 1; Cycle <= std::min(MaxCycle, Labels.size() / 2);
       ++Cycle) {
    // Echoes counts the latest labels that equal the one a cycle earlier.
    size_t Kept = Cycle, Echoes = 0;
    for (uint64_t Label : drop_begin(Labels, Cycle)) {
      Echoes = Label == Labels[Kept - Cycle] ? Echoes + 1 : 0;
      Labels[Kept++] = Label;
      if (Echoes == Cycle)
        Kept -= std::exchange(Echoes, 0);
    }
    Labels.truncate(Kept);
  }
  MaxLength = std::min(MaxLength, MaxPathLength);
  if (Labels.size() > MaxLength)
    Labels.erase(Labels.begin(), Labels.end() - MaxLength);
}
