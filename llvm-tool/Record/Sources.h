//===- Sources.h - Where samples can come from ----------------------------===//

#ifndef LLVM_PGO_RECORD_SOURCES_H
#define LLVM_PGO_RECORD_SOURCES_H

#include "llvm/ADT/StringRef.h"
#include <linux/perf_event.h>
#include <optional>
#include <string>

namespace llvm::pgo {

enum class SampleSource { Hardware, Bursts, Timer };

/// The best first.
constexpr SampleSource AllSampleSources[] = {
    SampleSource::Hardware, SampleSource::Bursts, SampleSource::Timer};

/// Such as "software bursts".
StringRef describe(SampleSource Source);

/// Why \p Source does not work on this machine, if it does not.
std::optional<std::string> whyUnavailable(SampleSource Source);

/// Why the sampler would not run in the executable \p Path, if it would not.
std::optional<std::string> whyNoBurstsIn(StringRef Path);

/// Whether the process \p Pid, or this one for 0, has a limit that the
/// sampler's memory would count against.
bool hasMemoryLimit(int Pid);

/// The directory of the libraries for software bursts.
std::string samplerDirectory();

/// Returns the descriptor, or -1 with errno set.
int openPerfEvent(perf_event_attr &Attr, int Pid, int CPU);

} // namespace llvm::pgo

#endif // LLVM_PGO_RECORD_SOURCES_H
