//===- StdStream.h - Code that works on a stream of libstdc++ -------------===//
//
// The library's ABI fixes the layouts of streams, their buffers and locales.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PLUGIN_LIBRARY_STDSTREAM_H
#define LLVM_PGO_PLUGIN_LIBRARY_STDSTREAM_H

#include "Plugin/Library/FlowBuilder.h"

namespace llvm::pgo {

/// The facets that every locale has, and that a stream keeps at hand.
enum class Facet { Classes, NumberOutput, NumberInput };

/// Returns a facet of the std::locale at \p Locale.
Value *facetOf(FlowBuilder &B, Value *Locale, Facet Which);

/// A fast path for the stream that is the call's first argument. It requires
/// that the stream is good and is tied to no other.
class StreamPath : public FastPath {
public:
  enum Flag : uint32_t {
    Decimal = 1 << 1,
    Bases = Decimal | 1 << 3 | 1 << 6,
    ShowsPlus = 1 << 11,
    SkipsSpace = 1 << 12,
    UnitBuffered = 1 << 13
  };

  explicit StreamPath(CallBase &Call);

  /// Requires that, of \p Flags, just those in \p Set are set.
  void requireFlags(uint32_t Flags, uint32_t Set);
  void requireNoWidth();
  /// Requires the "C" locale, and that the stream uses its facet \p Used.
  void requireClassic(Facet Used);

  /// Returns the next character's address, which may be the end of the input.
  Value *nextInput();
  Value *endOfInput();
  /// Returns the first address from \p From on whose character is not a space,
  /// or else is one. Requires that to be in the buffer.
  Value *skip(Value *From, bool Spaces);
  void setNextInput(Value *Next);
  /// Sets what gcount returns.
  void setCount(uint64_t Count);

  /// Requires that the stream is not flushed after each output, and that its
  /// buffer has room for more than \p Count characters. Returns their place.
  Value *requireRoom(Value *Count);
  /// Requires that the buffer takes a short text as those of strings and files
  /// do, which is for a virtual function to say.
  void requirePlainBuffer();
  void setNextOutput(Value *Next);

  Value *const Stream;

private:
  Value *pointer(Value *Object, int64_t Offset) {
    return field(getPtrTy(), Object, Offset);
  }
  /// Returns a facet, and requires that the stream and its locale agree on it.
  Value *facet(Facet Which);

  Value *Base, *Buffer, *Classes = nullptr;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_LIBRARY_STDSTREAM_H
