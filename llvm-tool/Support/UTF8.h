//===- UTF8.h - Users' bytes as text --------------------------------------===//

#ifndef LLVM_PGO_SUPPORT_UTF8_H
#define LLVM_PGO_SUPPORT_UTF8_H

#include "llvm/Support/JSON.h"

namespace llvm::pgo {

/// Symbols and paths may hold any bytes; JSON, HTML and DOT only UTF-8.
inline std::string asUTF8(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_UTF8_H
