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
using Stamp = PerfDataWriter::Stamp;

/// Half of what any user may lock for each CPU; the sampler needs some too.
static constexpr size_t RingSize = 256 << 10;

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

void TimerSampler::exclude(Stamp At) { Unsorted.push_back({At, {}, nullptr}); }

void TimerSampler::findImage(Record &R) {
  const perf_event_header *Header =
      R.Words.empty() ? nullptr : &headerOf(R.Words);
  if (Header && Header->type == PERF_RECORD_FORK) {
    const auto &Task = bodyOf<perf::Task>(R.Words);
    R.At = {Task.Pid, Task.Tid, R.At.Time};
    std::shared_ptr<Image> Parents = Images.lookup(Task.ParentPid);
    Images[Task.Pid] = std::move(Parents);
  }
  std::shared_ptr<Image> &Current = Images[R.At.Pid];
  if (Header && Header->type == PERF_RECORD_COMM &&
      Header->misc & PERF_RECORD_MISC_COMM_EXEC)
    Current = std::make_shared<Image>(
        Image{nameAfter(bodyOf<perf::Comm>(R.Words)).str()});
  if (!Current)
    Current = std::make_shared<Image>();
  Current->Excluded |= !Header;
  R.In = Current;
}

void TimerSampler::write(PerfDataWriter &Writer, uint64_t Delay) {
  sort(Unsorted,
       [](const Record &A, const Record &B) { return A.At.Time < B.At.Time; });
  auto Settled = partition_point(
      Unsorted, [&](const Record &R) { return R.At.Time <= Horizon; });
  for (Record &R : make_range(Unsorted.begin(), Settled)) {
    findImage(R);
    if (!R.In->Excluded)
      Held.push_back(std::move(R));
  }
  Unsorted.erase(Unsorted.begin(), Settled);

  for (; !Held.empty() && Held.front().At.Time + Delay <= Horizon;
       Held.pop_front())
    if (!Held.front().In->Excluded)
      writeRecord(Held.front(), Writer);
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
    Sampled.insert(R.In->Name);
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
