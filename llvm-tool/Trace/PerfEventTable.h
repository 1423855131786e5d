//===- PerfEventTable.h - The layout of each event's records --------------===//
//
// An event's perf_event_attr says which fields its samples have, and which of
// them also end its other records: see perf_event_open(2). With several events,
// an ID at a place common to all of them tells whose a record is.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_TRACE_PERFEVENTTABLE_H
#define LLVM_PGO_TRACE_PERFEVENTTABLE_H

#include "Trace/PerfFormat.h"
#include "Trace/Recording.h"
#include <map>

namespace llvm::pgo {

class PerfEventTable {
public:
  /// \p Attribute is a perf_event_attr of any size, \p IDs its 64-bit IDs.
  void add(StringRef Attribute, StringRef IDs);
  bool empty() const { return Events.empty(); }

  /// Whether every record has a time.
  bool hasClock() const;
  /// These are of the events that a profile is made of: all that record every
  /// taken branch, or else those that count the same thing as the first.
  bool hasBranches() const { return HasBranches; }
  bool hasStacks() const;

  /// \p Body is what follows the record's header. Fails if it is too short.
  bool parseSample(StringRef Body, Sample &Result) const;
  /// The time at the end of a record that is not a sample, or 0.
  uint64_t parseTime(StringRef Body) const;

private:
  const perf_event_attr *findEvent(StringRef Body, bool IsSample) const;
  bool isChosen(const perf_event_attr &Event) const;

  std::vector<perf_event_attr> Events;
  std::map<uint64_t, size_t> ByID;
  std::optional<size_t> FirstSampled;
  bool HasBranches = false;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_TRACE_PERFEVENTTABLE_H
