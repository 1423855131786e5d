//===- CallGraphLoader.cpp - A call graph from any kind of file -----------===//

#include "CallGraph/CallGraphLoader.h"
#include "CallGraph/CallGraphFromGmon.h"
#include "CallGraph/CallGraphFromRecording.h"
#include "CallGraph/ProfileDigest.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Trace/GmonReader.h"
#include "Trace/XRayReader.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace llvm::pgo;

using Buffers = ArrayRef<std::unique_ptr<MemoryBuffer>>;

static Expected<CallGraph> loadXRay(Buffers Files,
                                    const CallGraphSources &Sources) {
  if (Sources.Binaries.size() > 1)
    return makeError("an XRay trace has only one program",
                     "name a library with its object number: -m N=<file>");
  Expected<CallGraph> Graph = callGraphFromXRay(Files, Sources.XRay);
  if (!Graph)
    return Graph;
  XRayMapPaths Maps = Sources.XRayObjects;
  if (!Sources.Binaries.empty())
    Maps[0] = Sources.Binaries.front();
  auto Names = nameXRayFunctions(
      map_to_vector(Graph->Functions, [](const auto &F) { return F.Id; }),
      Maps);
  if (!Names)
    return Names.takeError();
  for (auto [F, Name] : zip_equal(Graph->Functions, *Names))
    F.Name = std::move(Name);
  return Graph;
}

static Expected<CallGraph> loadGmon(Buffers Files,
                                    const CallGraphSources &Sources) {
  if (Sources.Binaries.size() != 1)
    return makeFileError(Sources.Files.front(),
                         "a gmon file is of exactly one program",
                         "name the binary that wrote it");
  Expected<GmonProfile> Profile =
      loadGmonProfile(Sources.Binaries.front(), Files);
  if (!Profile)
    return Profile.takeError();
  return std::move(*Profile).inSeconds();
}

static Expected<CallGraph> loadSamples(const CallGraphSources &Sources) {
  Expected<ProfileDigest> Digest = digestSampleProfiles(Sources.Files);
  if (!Digest)
    return Digest.takeError();
  return std::move(Digest->Graph);
}

Expected<CallGraph> pgo::loadCallGraph(const CallGraphSources &Sources) {
  std::vector<std::unique_ptr<MemoryBuffer>> Files;
  for (StringRef Path : Sources.Files)
    if (Error E = readFile(Path).moveInto(Files.emplace_back()))
      return E;
  StringRef Path = Sources.Files.front(), Contents = Files.front()->getBuffer();
  if (isGmonFile(Contents))
    return loadGmon(Files, Sources);
  if (isSampleProfile(Contents))
    return loadSamples(Sources);
  if (isXRayTrace(Contents))
    return loadXRay(Files, Sources);
  if (isInstrProfile(Contents))
    return makeFileError(Path,
                         "an instrumented profile does not count direct calls",
                         "'llvm-pgo report' shows what it has");
  if (!Contents.starts_with("PERFILE") &&
      Contents.take_front(4096).contains('\0'))
    return makeFileError(
        Path, "not an XRay trace, a gmon file, a sample profile or a recording",
        "pass one of those, not compressed");
  return callGraphFromRecordings(std::move(Files), Sources.Binaries);
}
