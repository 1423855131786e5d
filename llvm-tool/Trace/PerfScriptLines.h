//===- PerfScriptLines.h - The kinds of line that perf script prints ------===//
//
// Which fields are printed is up to the user, and the text does not say:
//
//   [comm] [pid[/tid]] [[cpu]] [time:] [period] [event:] ip [sym] [(file)]
//   branches
//
// With call stacks, the line ends after the event, each frame follows on a line
// that starts with a tab, and the branches come on a line of their own.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_TRACE_PERFSCRIPTLINES_H
#define LLVM_PGO_TRACE_PERFSCRIPTLINES_H

#include "Trace/Recording.h"

namespace llvm::pgo {

/// Several times as fast as StringRef::ltrim, and done to every line.
inline StringRef skipBlanks(StringRef Text) {
  const char *P = Text.begin();
  while (P != Text.end() && (*P == ' ' || *P == '\t'))
    ++P;
  return {P, size_t(Text.end() - P)};
}

/// Takes a hexadecimal number with no prefix off the front of \p Text.
std::optional<uint64_t> consumeHex(StringRef &Text);

/// Whether \p Line starts with '#', ';' or '//'.
bool isComment(StringRef Line);

/// Parses a PERF_RECORD_MMAP, MMAP2, FORK or 'COMM exec' line, leaving Time 0.
std::optional<ProcessEvent> parseProcessEvent(StringRef Line);

/// What a PERF_RECORD_LOST line counts; 0 for any other.
uint64_t parseLostCount(StringRef Line);

struct DataAccess {
  int32_t Pid;
  uint64_t IP, Address;
};

/// Parses a PERF_RECORD_SAMPLE line of 'perf report -D' that has an address.
std::optional<DataAccess> parseDataAccess(StringRef Line);

struct SampleHeading {
  int32_t Pid = UnknownPid, Tid = UnknownPid;
  StringRef Event;
  std::optional<uint64_t> IP;
};

/// Parses what comes before a sample's branches.
SampleHeading parseHeading(StringRef Text, bool MayHoldIP);

/// The position of the first 0xFROM/0xTO in \p Line, or npos.
size_t findBranches(StringRef Line);

/// How far parseBranches may read past the end of its text.
constexpr size_t BranchOverread = 24;

/// Appends the branches up to the first malformed one. \p Text must be followed
/// by white space, and by BranchOverread readable bytes in all.
void parseBranches(StringRef Text, SmallVectorImpl<BranchRecord> &Branches);

} // namespace llvm::pgo

#endif // LLVM_PGO_TRACE_PERFSCRIPTLINES_H
