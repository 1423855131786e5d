//===- Recordings.cpp - Sampling the training commands --------------------===//

#include "Loop/Recordings.h"
#include "Loop/TrainingRuns.h"
#include "Support/Resources.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace llvm::pgo;

Recordings::~Recordings() {
  for (const std::string &File : Files) {
    std::ignore = sys::fs::remove(File);
    sys::DontRemoveFileOnSignal(File);
  }
}

Expected<Transcript> Recordings::recordAt(uint64_t Rate,
                                          const Product &Trained) const {
  auto Recorder = [&](size_t Index) -> std::vector<std::string> {
    return {toolPath(),           "record", "-q",         "-F",
            std::to_string(Rate), "-o",     Files[Index], "--"};
  };
  return runTraining(Trained, Directory.path(), Recorder);
}

uint64_t Recordings::bytes() const {
  uint64_t Total = 0, Size;
  for (const std::string &File : Files)
    Total += sys::fs::file_size(File, Size) ? 0 : Size;
  return Total;
}

// How long training takes is not known beforehand. The first rate keeps an
// hour's recording to tens of GB; training that it leaves thin is short, and so
// is cheap to repeat.
Expected<Transcript> Recordings::record(const Product &Trained) {
  constexpr uint64_t FirstRate = 500, TopRate = 20000;
  constexpr uint64_t WantedBytes = 100 << 20;
  for (size_t Run = 1; Run <= Trained.Runs.Training.size(); ++Run) {
    Files.push_back(Directory.path("run-" + Twine(Run) + ".data"));
    sys::RemoveFileOnSignal(Files.back());
  }
  if (Trained.Runs.SampleRate)
    return recordAt(Trained.Runs.SampleRate, Trained);
  Expected<Transcript> Printed = recordAt(FirstRate, Trained);
  uint64_t Bytes = bytes();
  if (!Printed || Bytes >= WantedBytes / 2)
    return Printed;
  Trained.announce("training is short: sampling it again, more densely");
  return recordAt(std::min(TopRate, FirstRate * WantedBytes / (Bytes + 1)),
                  Trained);
}
