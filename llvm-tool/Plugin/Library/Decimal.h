//===- Decimal.h - Code that reads and writes decimal numbers -------------===//

#ifndef LLVM_PGO_PLUGIN_LIBRARY_DECIMAL_H
#define LLVM_PGO_PLUGIN_LIBRARY_DECIMAL_H

#include "Plugin/Library/FlowBuilder.h"

namespace llvm::pgo {

/// No number of this many digits overflows a long.
constexpr unsigned SafeDigits = 18;

/// Builds code that reads through a text.
class DecimalReader {
public:
  /// The slow path is taken on reaching \p End. Without that, the text must end
  /// in a null.
  DecimalReader(FastPath &B, Value *Text, Value *End = nullptr)
      : At(Text), Number(B.getInt64(0)), B(B), End(End) {}

  Value *peek();
  /// Passes over \p Character if that is next, and returns whether it was.
  Value *skip(char Character);
  /// Appends the digits that follow to the number, and returns their count.
  Value *readDigits();
  /// Requires a whole number of at most \p MostDigits, and returns it.
  Value *readInteger(unsigned MostDigits, bool MayBeNegative);

  Value *At, *Number;

private:
  FastPath &B;
  Value *End;
};

/// The most that writeInteger writes.
constexpr unsigned LongestInteger = 20;

/// Writes the long \p Number at \p To, and returns where it ends.
Value *writeInteger(FlowBuilder &B, Value *To, Value *Number, bool IsSigned);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_LIBRARY_DECIMAL_H
