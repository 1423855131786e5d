//===- Scouting.cpp - Where training spends its time in a build -----------===//

#include "Loop/Scouting.h"
#include "CallGraph/CallGraphFromRecording.h"
#include "Loop/TrainingRuns.h"
#include "Record/Sources.h"
#include "Support/Resources.h"
#include "Support/ScratchDirectory.h"
#include "Trace/RecordingFile.h"

using namespace llvm;
using namespace llvm::pgo;

/// A recording that cannot be read only makes the training builds larger.
static void addRecording(ScoutReport &To, const std::string &Path) {
  auto Input = expectedToOptional(openRecording(Path));
  auto File = expectedToOptional(readFile(Path));
  if (!Input || !File)
    return;
  for (const ProcessEvent &E : (*Input)->Events)
    if (E.Kind == ProcessEvent::Map && E.Executable)
      To.Loaded.insert(E.Path);
  std::vector<std::unique_ptr<MemoryBuffer>> Files;
  Files.push_back(std::move(*File));
  if (auto Graph =
          expectedToOptional(callGraphFromRecordings(std::move(Files), {})))
    for (const CallGraph::Function &F : Graph->Functions)
      To.Samples[F.Name] += F.Self;
}

Expected<ScoutReport> pgo::scout(const Product &Built, StringRef Scratch) {
  // Training that the first rate leaves thin is short, and so cheap to repeat.
  constexpr unsigned Rates[] = {2000, 20000};
  constexpr double EnoughSamples = 1000;
  ScratchDirectory Recordings(Scratch.str());
  bool HasTimer = !whyUnavailable(SampleSource::Timer);
  ScoutReport Report;
  if (!HasTimer && whyUnavailable(SampleSource::Bursts))
    return Report;
  for (unsigned Rate : Rates) {
    auto Recorder = [&](size_t Index) -> std::vector<std::string> {
      return {toolPath(),
              "record",
              "-q",
              HasTimer ? "--source=timer" : "--source=bursts",
              "-F" + std::to_string(Rate),
              "-o" + Recordings.path(Twine(Index) + ".data"),
              "--"};
    };
    Expected<Transcript> Printed = runTraining(Built, Scratch, Recorder);
    if (!Printed)
      return Printed.takeError();
    for (const std::string &Path : listFiles(Scratch, ".data"))
      addRecording(Report, Path);
    double Total = 0, Seconds = 0;
    for (const auto &[Name, Count] : Report.Samples)
      Total += Count;
    for (const RunOutput &Run : Printed->Runs)
      Seconds += Run.Seconds;
    if (Total >= EnoughSamples || Seconds > EnoughSamples / Rate)
      break;
  }
  return Report;
}
