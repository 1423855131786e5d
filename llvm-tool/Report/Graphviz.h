//===- Graphviz.h - Writing for Graphviz, and running it ------------------===//

#ifndef LLVM_PGO_REPORT_GRAPHVIZ_H
#define LLVM_PGO_REPORT_GRAPHVIZ_H

#include "llvm/Support/Error.h"
#include <string>

namespace llvm::pgo {

/// \p Name, cut to 40 bytes, as the inside of a quoted label that shows it as
/// it is. \p InRecord is for nodes of shape "record", which have more syntax.
std::string dotLabel(StringRef Name, bool InRecord = false);

/// "#RRGGBB" on ColorBrewer's orange-red scale, from pale at 0 to dark at 1.
std::string heatColor(double Heat);

/// Runs Graphviz's dot, from PATH.
Expected<std::string> layOutAsSVG(StringRef DOT);

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_GRAPHVIZ_H
