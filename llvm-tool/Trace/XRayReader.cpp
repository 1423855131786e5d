//===- XRayReader.cpp - XRay traces as a stream of events -----------------===//
//
// LLVM's reader makes an 88-byte object of every record and sorts them all.
// Calls only nest within a thread, and the runtime writes a thread's records in
// order, so one pass over the file is enough.
//
// A binary trace starts with 32 bytes: u16 version, u16 mode, u32 flags,
// u64 ticks a second, and padding.
//
//===----------------------------------------------------------------------===//

#include "Trace/XRayReader.h"
#include "Support/Diagnostics.h"
#include "Support/YAML.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/XRay/YAMLXRayRecord.h"
#include <map>
#include <sys/mman.h>

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::support;
using namespace llvm::support::endian;

namespace {

constexpr size_t HeaderSize = 32;
enum Mode : uint16_t { Basic, FlightRecorder };
enum EventKind : uint8_t { Enter, Exit, TailExit, EnterWithArgument };

struct BasicRecord {
  enum : uint16_t { Event, Argument };
  ulittle16_t Type;
  uint8_t CPU, Kind;
  ulittle32_t Function;
  ulittle64_t Time;
  ulittle32_t Tid, Pid;
  char Padding[8];
};
static_assert(sizeof(BasicRecord) == 32);

// A flight recorder's file is a list of buffers, each one an Extents record and
// as many bytes as that says. Bit 0 tells the two kinds of record apart:
//
//   0  function, 8 bytes    3 bits of EventKind, 28 of function; u32 time step
//   1  metadata, 16 bytes   7 bits of MetadataKind, then the fields below
constexpr size_t FunctionSize = 8, MetadataSize = 16;
enum MetadataKind : uint8_t {
  NewBuffer = 0, // u32 thread
  NewCPU = 2,    // u16 CPU, u64 time
  TimeWrap = 3,  // u64 time
  WallClock = 4,
  CustomEvent = 5, // u32 size of the payload that follows, i32 time step
  CallArgument = 6,
  Extents = 7,    // u64 size
  TypedEvent = 8, // as CustomEvent
  ProcessId = 9,  // u32 process
};

class Reader {
public:
  Reader(const MemoryBuffer &File,
         function_ref<void(XRayThread, ArrayRef<XRayEvent>)> Sink)
      : File(File), Sink(Sink) {}

  Expected<XRayTraceInfo> read();

private:
  Error readBasic();
  Error readFlightRecorder();
  Error readBuffer(StringRef Buffer);
  Error readYAML();

  void add(uint64_t Time, uint32_t Function, uint8_t Kind) {
    Batch[BatchSize++] = {Time, Function, Kind == Exit || Kind == TailExit};
    if (BatchSize == std::size(Batch))
      flush();
  }
  void flush() {
    if (BatchSize)
      Sink(Thread, ArrayRef(Batch, std::exchange(BatchSize, 0)));
  }
  void switchTo(XRayThread Next) {
    flush();
    Thread = Next;
  }
  void release(size_t BytesRead);
  Error damaged(const void *At, const Twine &Cause) const;

  const MemoryBuffer &File;
  function_ref<void(XRayThread, ArrayRef<XRayEvent>)> Sink;
  XRayTraceInfo Info;
  uint16_t Version = 0;
  XRayThread Thread = {};
  XRayEvent Batch[1024];
  size_t BatchSize = 0, Resident = 0;
};

} // namespace

static bool isBinaryTrace(StringRef Contents) {
  return Contents.size() >= 4 && Contents[0] && !Contents[1] &&
         read16le(Contents.data() + 2) <= FlightRecorder;
}

bool pgo::isXRayTrace(StringRef Contents) {
  return isBinaryTrace(Contents) ||
         Contents.take_front(1 << 16).contains("cycle-frequency");
}

Error Reader::damaged(const void *At, const Twine &Cause) const {
  uint64_t Offset = static_cast<const char *>(At) - File.getBufferStart();
  return makeFileError(File.getBufferIdentifier(),
                       Cause + " at offset " + Twine(Offset),
                       "the trace is damaged or was not written in full: trace "
                       "the program again");
}

/// Gives mapped pages back every few megabytes. They stay in the page cache.
void Reader::release(size_t BytesRead) {
  Resident += BytesRead;
  if (Resident < (8 << 20) ||
      File.getBufferKind() != MemoryBuffer::MemoryBuffer_MMap)
    return;
  Resident = 0;
  madvise(const_cast<char *>(File.getBufferStart()), File.getBufferSize(),
          MADV_DONTNEED);
}

/// A forked child inherits the records that its parent has not written yet, and
/// both write them. Given \p Records that do not come after \p Last, the latest
/// of their thread, this is how many of them are such a repeat. It is 0 if they
/// run on past \p Last without meeting it: then the clock was set back.
static size_t countRepeats(ArrayRef<BasicRecord> Records,
                           const BasicRecord &Last) {
  uint64_t Time = 0;
  size_t Repeats = 0;
  for (auto [I, R] : enumerate(Records)) {
    if (R.Type != BasicRecord::Event)
      continue;
    if (R.Tid != Last.Tid || R.Time < Time)
      return I;
    if (R.Time > Last.Time)
      return Repeats;
    Time = R.Time;
    if (R.Time == Last.Time && R.Function == Last.Function &&
        R.Kind == Last.Kind)
      Repeats = I + 1;
  }
  return Records.size();
}

Error Reader::readBasic() {
  StringRef Body = File.getBuffer().drop_front(HeaderSize);
  ArrayRef Records(reinterpret_cast<const BasicRecord *>(Body.data()),
                   Body.size() / sizeof(BasicRecord));
  if (Body.size() % sizeof(BasicRecord))
    return damaged(Records.end(), "truncated record");

  std::map<XRayThread, const BasicRecord *> LastOfThread;
  const BasicRecord **Last = nullptr;
  for (size_t I = 0; I != Records.size(); ++I) {
    const BasicRecord &R = Records[I];
    if (I % 1024 == 0)
      release(1024 * sizeof(BasicRecord));
    if (R.Type == BasicRecord::Argument)
      continue;
    if (R.Type != BasicRecord::Event || R.Kind > EnterWithArgument)
      return damaged(&R, "unknown kind of record");

    uint32_t Pid = Version >= 3 ? R.Pid : 0;
    bool Switched = !Last || R.Tid != Thread.Tid || Pid != Thread.Pid;
    if (Switched) {
      switchTo({Pid, R.Tid});
      Last = &LastOfThread[Thread];
    }
    if (*Last && R.Time < (*Last)->Time + Switched)
      if (size_t Repeats = countRepeats(Records.drop_front(I), **Last)) {
        I += Repeats - 1;
        continue;
      }
    *Last = &R;
    add(R.Time, R.Function, R.Kind);
  }
  return Error::success();
}

static bool isMetadata(StringRef Rest, MetadataKind Kind) {
  return Rest.size() >= MetadataSize && Rest[0] == (Kind << 1 | 1);
}

Error Reader::readBuffer(StringRef Rest) {
  uint64_t Time = 0;
  // The runtime leaves the metadata of typed events out of a buffer's extent,
  // so such a buffer can end in the middle of a record.
  bool MayBeCut = false;
  while (!Rest.empty()) {
    const char *P = Rest.data();
    uint8_t Kind = uint8_t(*P) >> 1;
    bool IsFunction = !(*P & 1);
    uint64_t Size = IsFunction ? FunctionSize : MetadataSize;
    bool HasPayload =
        isMetadata(Rest, CustomEvent) || isMetadata(Rest, TypedEvent);
    if (HasPayload)
      Size += read32le(P + 1);
    MayBeCut |= !IsFunction && Kind == TypedEvent;
    if (Size > Rest.size())
      return MayBeCut ? Error::success() : damaged(P, "truncated record");
    Rest = Rest.drop_front(Size);

    if (IsFunction && (Kind & 7) <= EnterWithArgument) {
      Time += read32le(P + 4);
      add(Time, read32le(P) >> 4, Kind & 7);
    } else if (IsFunction || Kind == Extents || Kind > ProcessId) {
      return damaged(P, "unknown kind of record");
    } else if (Kind == NewCPU) {
      Time = read64le(P + 3);
    } else if (Kind == TimeWrap) {
      Time = read64le(P + 1);
    } else if (HasPayload && Version >= 5) {
      Time += int32_t(read32le(P + 5));
    }
  }
  return Error::success();
}

Error Reader::readFlightRecorder() {
  // Buffers are reused in a ring, so the file does not have them in order.
  struct Buffer {
    XRayThread Thread;
    uint64_t Start;
    StringRef Contents;
  };
  std::vector<Buffer> Buffers;
  for (StringRef Rest = File.getBuffer().drop_front(HeaderSize);
       !Rest.empty();) {
    if (!isMetadata(Rest, Extents))
      return damaged(Rest.data(), "no buffer starts");
    uint64_t Size = read64le(Rest.data() + 1);
    if (Size > Rest.size() - MetadataSize)
      return damaged(Rest.data(), "truncated buffer");
    Buffer B = {{}, 0, Rest.substr(MetadataSize, Size)};
    Rest = Rest.drop_front(MetadataSize + Size);
    release(Size);

    StringRef Head = B.Contents;
    auto Take = [&](MetadataKind Kind) -> const char * {
      if (!isMetadata(Head, Kind))
        return nullptr;
      return std::exchange(Head, Head.drop_front(MetadataSize)).data() + 1;
    };
    if (const char *Fields = Take(NewBuffer))
      B.Thread.Tid = read32le(Fields);
    else if (Size)
      return damaged(Head.data(), "buffer without a thread");
    Take(WallClock);
    if (const char *Fields = Take(ProcessId))
      B.Thread.Pid = read32le(Fields);
    if (const char *Fields = Take(NewCPU))
      B.Start = read64le(Fields + 2);
    Buffers.push_back(B);
  }

  stable_sort(Buffers, [](const Buffer &A, const Buffer &B) {
    return A.Start < B.Start;
  });
  for (const Buffer &B : Buffers) {
    switchTo(B.Thread);
    if (Error E = readBuffer(B.Contents))
      return E;
    release(B.Contents.size());
  }
  return Error::success();
}

Error Reader::readYAML() {
  xray::YAMLXRayTrace Trace = {};
  if (Error E = readYAMLFile(File, Trace,
                             "'llvm-xray convert -f yaml' shows the form"))
    return E;
  Info.Frequency = Trace.Header.CycleFrequency;
  Info.IsFlightRecorder = Trace.Header.Type == FlightRecorder;
  stable_sort(Trace.Records,
              [](const auto &A, const auto &B) { return A.TSC < B.TSC; });
  for (const xray::YAMLXRayRecord &R : Trace.Records) {
    using xray::RecordTypes;
    if (R.PId != Thread.Pid || R.TId != Thread.Tid)
      switchTo({R.PId, R.TId});
    if (R.Type == RecordTypes::ENTER || R.Type == RecordTypes::ENTER_ARG)
      add(R.TSC, R.FuncId, Enter);
    else if (R.Type == RecordTypes::EXIT || R.Type == RecordTypes::TAIL_EXIT)
      add(R.TSC, R.FuncId, Exit);
  }
  return Error::success();
}

Expected<XRayTraceInfo> Reader::read() {
  StringRef Contents = File.getBuffer(), Path = File.getBufferIdentifier();
  if (!isXRayTrace(Contents))
    return makeFileError(Path, "not an XRay trace",
                         "pass the xray-log.* file that the program wrote");
  auto ReadBody = &Reader::readYAML;
  if (isBinaryTrace(Contents)) {
    if (Contents.size() < HeaderSize)
      return damaged(Contents.end(), "truncated header");
    Version = read16le(Contents.data());
    Info.IsFlightRecorder = read16le(Contents.data() + 2) == FlightRecorder;
    Info.Frequency = read64le(Contents.data() + 8);
    if (Info.IsFlightRecorder ? Version < 2 || Version > 5 : Version > 3)
      return makeFileError(
          Path, "unsupported version " + Twine(Version) + " of the XRay format",
          "convert it with 'llvm-xray convert -f yaml'");
    ReadBody = Info.IsFlightRecorder ? &Reader::readFlightRecorder
                                     : &Reader::readBasic;
  }
  if (Error E = (this->*ReadBody)())
    return E;
  flush();
  return Info;
}

Expected<XRayTraceInfo>
pgo::readXRayTrace(const MemoryBuffer &File,
                   function_ref<void(XRayThread, ArrayRef<XRayEvent>)> Sink) {
  return Reader(File, Sink).read();
}
