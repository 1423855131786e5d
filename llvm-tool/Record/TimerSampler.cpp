//===- TimerSampler.cpp - Timer samples, taken by the kernel --------------===//

#include "Record/TimerSampler.h"
#include "Record/Sources.h"
#include "Support/Diagnostics.h"
#include "Trace/PerfFormat.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/Errno.h"
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;
using sampler::Obstacle;
using Stamp = PerfDataWriter::Stamp;

/// Half of what any user may lock for each CPU; the sampler needs some too.
static constexpr size_t RingSize = 256 << 10;

/// Ticks come more often than samples, so a thread that has this many samples
/// before its first burst has no ticker.
static constexpr unsigned MinStraySamples = 4;

namespace {
/// PERF_RECORD_SAMPLE; the frames follow.
struct Sample {
  Stamp At;
  uint64_t NumFrames;
};
} // namespace

static const perf_event_header &headerOf(ArrayRef<uint64_t> Words) {
  return *reinterpret_cast<const perf_event_header *>(Words.data());
}

template <typename Body> static const Body &bodyOf(ArrayRef<uint64_t> Words) {
  return *reinterpret_cast<const Body *>(Words.data() + 1);
}

template <typename Body> static StringRef nameAfter(const Body &Fields) {
  return reinterpret_cast<const char *>(&Fields + 1);
}

Error TimerSampler::attach(int Pid, uint64_t Period) {
  perf_event_attr Attr = {};
  Attr.type = PERF_TYPE_SOFTWARE;
  Attr.config = PERF_COUNT_SW_CPU_CLOCK;
  Attr.sample_period = Period;
  Attr.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN;
  Attr.inherit = Attr.enable_on_exec = Attr.exclude_callchain_kernel = true;
  Attr.mmap = Attr.mmap2 = Attr.comm = Attr.comm_exec = Attr.task = true;
  Attr.sample_id_all = Attr.use_clockid = true;
  Attr.clockid = CLOCK_MONOTONIC;

  // An event that is inherited can have a ring only if it is for one CPU.
  MappingSize = getpagesize() + RingSize;
  for (int CPU = 0, End = sysconf(_SC_NPROCESSORS_CONF); CPU != End; ++CPU) {
    int FD = openPerfEvent(Attr, Pid, CPU);
    if (FD < 0 && errno == ENODEV) // It is offline.
      continue;
    if (FD < 0)
      return makeError("cannot open a timer: " + sys::StrError());
    void *Ring =
        mmap(nullptr, MappingSize, PROT_READ | PROT_WRITE, MAP_SHARED, FD, 0);
    close(FD);
    if (Ring == MAP_FAILED)
      return makeError("cannot lock memory for the timer's samples",
                       "raise 'ulimit -l' or kernel.perf_event_mlock_kb");
    Rings.push_back(static_cast<perf_event_mmap_page *>(Ring));
  }
  return Error::success();
}

TimerSampler::~TimerSampler() {
  for (perf_event_mmap_page *Ring : Rings)
    munmap(Ring, MappingSize);
}

void TimerSampler::readRing(perf_event_mmap_page &Ring) {
  const auto *Data = reinterpret_cast<const uint64_t *>(
      reinterpret_cast<const char *>(&Ring) + Ring.data_offset);
  constexpr size_t Capacity = RingSize / 8;
  uint64_t Head = __atomic_load_n(&Ring.data_head, __ATOMIC_ACQUIRE);
  for (uint64_t Next = Ring.data_tail / 8; Next != Head / 8;) {
    Record &R = Unsorted.emplace_back();
    R.Words.resize(headerOf(Data[Next % Capacity]).size / 8);
    for (uint64_t &Word : R.Words)
      Word = Data[Next++ % Capacity];
    // A sample starts with its stamp, and any other record ends with it.
    bool IsSample = headerOf(R.Words).type == PERF_RECORD_SAMPLE;
    memcpy(&R.At, &R.Words[IsSample ? 1 : R.Words.size() - 2], sizeof(R.At));
  }
  __atomic_store_n(&Ring.data_tail, Head, __ATOMIC_RELEASE);
}

void TimerSampler::collect() {
  timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  Horizon = Now.tv_sec * uint64_t(1000000000) + Now.tv_nsec;
  for (perf_event_mmap_page *Ring : Rings)
    readRing(*Ring);
}

void TimerSampler::apply(const CoverageChange &Change) {
  Unsorted.push_back({Change.At, {}, Change, nullptr});
}

void TimerSampler::follow(const CoverageChange &Change, Process &P) {
  Unannounced.erase(Change.At.Tid);
  if (Change.Kind == CoverageChange::Program)
    P.In->Excluded = true;
  else if (Change.Kind == CoverageChange::Withdrawal)
    P.In = std::make_shared<Image>(Image{P.In->Name, Change.Cause, P.Mappings});
}

void TimerSampler::follow(Record &R, Process &P) {
  const perf_event_header &Header = headerOf(R.Words);
  switch (Header.type) {
  case PERF_RECORD_COMM: {
    if (!(Header.misc & PERF_RECORD_MISC_COMM_EXEC))
      break;
    // Limits and filters are inherited, and the process may be gone by now.
    Obstacle Cause = P.In->Cause;
    if (Cause != Obstacle::MemoryLimit && Cause != Obstacle::Sandbox)
      Cause = hasMemoryLimit(R.At.Pid) ? Obstacle::MemoryLimit
                                       : Obstacle::NoSampler;
    P = Process();
    P.In->Name = nameAfter(bodyOf<perf::Comm>(R.Words));
    P.In->Cause = Cause;
    break;
  }
  case PERF_RECORD_MMAP2: {
    const auto &Map = bodyOf<perf::Mmap2>(R.Words);
    if (nameAfter(Map) == "//anon")
      break;
    if (P.Mappings.use_count() != 1)
      P.Mappings = std::make_shared<MappingRecords>(
          P.Mappings ? *P.Mappings : MappingRecords());
    (*P.Mappings)[Map.Address] = R;
    P.Strays.reset();
    break;
  }
  case PERF_RECORD_EXIT:
    Unannounced.erase(R.At.Tid);
    if (R.At.Tid == R.At.Pid)
      P.Mappings.reset();
    break;
  case PERF_RECORD_SAMPLE: {
    auto Thread = Unannounced.find(R.At.Tid);
    if (!P.In->Excluded || Thread == Unannounced.end() ||
        ++Thread->second < MinStraySamples)
      break;
    if (!P.Strays)
      P.Strays = std::make_shared<Image>(
          Image{P.In->Name, Obstacle::RawThread, P.Mappings});
    R.In = P.Strays;
    break;
  }
  default:
    break;
  }
}

void TimerSampler::findImage(Record &R) {
  if (!R.Change && headerOf(R.Words).type == PERF_RECORD_FORK) {
    const auto &Task = bodyOf<perf::Task>(R.Words);
    R.At = {Task.Pid, Task.Tid, R.At.Time};
    Unannounced[Task.Tid] = 0;
    if (Task.Pid != Task.ParentPid) {
      Process Parent = Processes.lookup(Task.ParentPid);
      Processes[Task.Pid] = {Parent.In, nullptr, Parent.Mappings};
    }
  }
  Process &P = Processes[R.At.Pid];
  if (R.Change)
    follow(*R.Change, P);
  else
    follow(R, P);
  if (!R.In)
    R.In = P.In;
}

/// Writes what a reader has to know of an image that has been taken up.
void TimerSampler::catchUp(const Record &R, PerfDataWriter &Writer) {
  std::shared_ptr<const MappingRecords> Missed = std::move(R.In->Missed);
  if (!Missed)
    return;
  Writer.addName(R.At, R.In->Name, false);
  std::vector<Record> InOrder;
  append_range(InOrder, make_second_range(*Missed));
  sort(InOrder, isEarlier);
  for (Record &Mapping : InOrder) {
    Mapping.At = R.At;
    writeRecord(Mapping, Writer);
  }
}

void TimerSampler::write(PerfDataWriter &Writer, uint64_t Delay) {
  sort(Unsorted, isEarlier);
  auto Settled = partition_point(
      Unsorted, [&](const Record &R) { return R.At.Time <= Horizon; });
  for (Record &R : make_range(Unsorted.begin(), Settled)) {
    findImage(R);
    if (!R.In->Excluded)
      Held.push_back(std::move(R));
  }
  Unsorted.erase(Unsorted.begin(), Settled);

  for (; !Held.empty() && Held.front().At.Time + Delay <= Horizon;
       Held.pop_front()) {
    const Record &R = Held.front();
    if (R.In->Excluded)
      continue;
    catchUp(R, Writer);
    if (!R.Change)
      writeRecord(R, Writer);
  }
}

ArrayRef<uint8_t> TimerSampler::buildIDOf(StringRef Path, uint64_t Inode) {
  auto [Entry, IsNew] = BuildIDs.try_emplace({Path.str(), Inode});
  if (IsNew && Inode)
    if (auto File =
            expectedToOptional(object::ObjectFile::createObjectFile(Path)))
      append_range(Entry->second, object::getBuildID(File->getBinary()));
  return Entry->second;
}

void TimerSampler::writeRecord(const Record &R, PerfDataWriter &Writer) {
  const perf_event_header &Header = headerOf(R.Words);
  switch (Header.type) {
  case PERF_RECORD_SAMPLE: {
    // The first frame is PERF_CONTEXT_USER.
    size_t NumFrames = bodyOf<Sample>(R.Words).NumFrames;
    if (NumFrames < 2)
      break;
    Writer.addSample(R.At, ArrayRef(R.Words).take_back(NumFrames - 1), {});
    Sampled[R.In->Cause].insert(R.In->Name);
    break;
  }
  case PERF_RECORD_MMAP2: {
    const auto &Map = bodyOf<perf::Mmap2>(R.Words);
    StringRef Path = nameAfter(Map);
    Writer.addMapping(R.At, {Map.Address, Map.Size, Map.FileOffset, Path,
                             buildIDOf(Path, Map.Inode.Number)});
    break;
  }
  case PERF_RECORD_COMM:
    Writer.addName(R.At, nameAfter(bodyOf<perf::Comm>(R.Words)),
                   Header.misc & PERF_RECORD_MISC_COMM_EXEC);
    break;
  case PERF_RECORD_FORK:
  case PERF_RECORD_EXIT: {
    const auto &Task = bodyOf<perf::Task>(R.Words);
    if (Header.type == PERF_RECORD_FORK)
      Writer.addFork(R.At, Task.ParentPid, Task.ParentTid);
    else
      Writer.addExit(R.At, Task.ParentPid, Task.ParentTid);
    break;
  }
  case PERF_RECORD_LOST:
    NumLost += bodyOf<perf::Lost>(R.Words).Count;
    break;
  default:
    break;
  }
}
