//===- PerfDataReader.cpp - Reads perf.data -------------------------------===//
//
// PerfFormat.h describes the file. Records have no markers between them, so the
// first pass also notes where to cut the file into blocks for the second.
//
// 'perf record -z' wraps the kernel's records in one zstd stream, whose pieces
// are records themselves and may end in the middle of one. That stream is
// inflated in each pass, a block at a time.
//
//===----------------------------------------------------------------------===//

#include "Trace/PerfDataReader.h"
#include "Support/Diagnostics.h"
#include "Trace/PerfEventTable.h"
#include "llvm/ADT/StringMap.h"
#include <mutex>
#include <zstd.h>

using namespace llvm;
using namespace llvm::pgo;

namespace {

struct RawRecord {
  perf_event_header Header;
  /// What follows the header.
  StringRef Body;
};

class PerfDataReader final : public Recording {
public:
  explicit PerfDataReader(std::unique_ptr<MemoryBuffer> Contents)
      : Recording(std::move(Contents)), File(this->Contents->getBuffer()) {}

  Error scan();
  void forEachSample(unsigned Threads, SampleVisitor Visit) override;

private:
  class Inflater;

  Error readHeader();
  void readFeatures(const perf::FileHeader &Header);
  Error scanPlainRecords();
  Error scanCompressedRecords();
  void scanRecord(const RawRecord &Record, uint64_t Position);
  void readMapping(const RawRecord &Record, ProcessEvent Event);
  void readBuildID(const RawRecord &Record);
  void visitSamples(StringRef Block, uint64_t Position, unsigned Thread,
                    SampleVisitor Visit);

  std::optional<StringRef> section(perf::FileSection Section) const;
  Error damaged(const Twine &Cause) const {
    return makeFileError(path(), "damaged perf.data: " + Cause, "record again");
  }

  StringRef File, Records;
  bool IsPipe = false, IsCompressed = false, HasClock = false;
  std::vector<StringRef> Blocks;
  PerfEventTable EventTable;
  StringMap<SmallVector<uint8_t, 20>> BuildIDs;
  /// Of the PERF_RECORD_LOST_SAMPLES records.
  uint64_t LostSampleTotals = 0;
};

} // namespace

/// Copies a T off the front of \p Data, which need not be aligned.
template <typename T> static std::optional<T> take(StringRef &Data) {
  if (Data.size() < sizeof(T))
    return std::nullopt;
  T Value;
  memcpy(&Value, Data.data(), sizeof(T));
  Data = Data.drop_front(sizeof(T));
  return Value;
}

/// Takes one record off the front of \p Data, if a whole one is there.
static bool takeRecord(StringRef &Data, RawRecord &Record) {
  if (Data.size() < sizeof(Record.Header))
    return false;
  memcpy(&Record.Header, Data.data(), sizeof(Record.Header));
  uint64_t Size = Record.Header.size;
  if (Size < sizeof(Record.Header) || Size > Data.size())
    return false;
  Record.Body = Data.slice(sizeof(Record.Header), Size);

  StringRef Body = Record.Body;
  uint64_t Payload = 0;
  if (Record.Header.type == perf::RecordAuxTrace)
    Payload = take<uint64_t>(Body).value_or(0);
  else if (Record.Header.type == perf::RecordHeaderTracingData)
    Payload = alignTo(take<uint32_t>(Body).value_or(0), 8);
  if (Payload > Data.size() - Size)
    return false;
  Data = Data.drop_front(Size + Payload);
  return true;
}

/// The piece of the zstd stream in \p Record, if it holds one.
static StringRef compressedPiece(const RawRecord &Record) {
  StringRef Body = Record.Body;
  if (Record.Header.type == perf::RecordCompressed2) {
    uint64_t Size = take<uint64_t>(Body).value_or(0);
    return Body.take_front(Size);
  }
  return Record.Header.type == perf::RecordCompressed ? Body : "";
}

/// Yields the compressed records in blocks of whole ones.
class PerfDataReader::Inflater {
public:
  explicit Inflater(const PerfDataReader &Reader)
      : Reader(Reader), Rest(Reader.Records), Position(Reader.File.size()),
        Stream(ZSTD_createDStream(), ZSTD_freeDStream) {}

  /// Fills \p Block, which is empty at the end, and returns its position: all
  /// that is compressed counts as coming after the rest of the file.
  uint64_t next(SmallVectorImpl<char> &Block) {
    Block.assign(Partial.begin(), Partial.end());
    Block.resize_for_overwrite(BlockSize);
    ZSTD_outBuffer Out = {Block.data(), Block.size(), Partial.size()};
    const char *Start = Rest.data();
    fill(Out);
    Reader.release(StringRef(Start, Rest.data() - Start));

    StringRef Unframed(Block.data(), Out.pos);
    for (RawRecord Record; takeRecord(Unframed, Record);)
      ;
    if (Unframed.size() > UINT16_MAX && Failure.empty())
      Failure = "a compressed record has an impossible size";
    Partial = Unframed;
    Block.truncate(Out.pos - Unframed.size());
    return std::exchange(Position, Position + Block.size());
  }

  std::string Failure;
  /// The start of a record whose end has yet to be inflated.
  std::string Partial;

private:
  void fill(ZSTD_outBuffer &Out) {
    while (Failure.empty() && Out.pos < Out.size) {
      // With its input used up, zstd may still have output.
      size_t Before = Out.pos;
      size_t Status = ZSTD_decompressStream(Stream.get(), &Out, &In);
      if (ZSTD_isError(Status))
        Failure = std::string("zstd: ") + ZSTD_getErrorName(Status);
      else if (In.pos == In.size && Out.pos == Before && !takePiece())
        return;
    }
  }

  bool takePiece() {
    for (RawRecord Record; takeRecord(Rest, Record);)
      if (StringRef Piece = compressedPiece(Record); !Piece.empty()) {
        In = {Piece.data(), Piece.size(), 0};
        return true;
      }
    return false;
  }

  const PerfDataReader &Reader;
  StringRef Rest;
  uint64_t Position;
  std::unique_ptr<ZSTD_DStream, size_t (*)(ZSTD_DStream *)> Stream;
  ZSTD_inBuffer In = {nullptr, 0, 0};
};

std::optional<StringRef>
PerfDataReader::section(perf::FileSection Section) const {
  if (Section.Offset > File.size() ||
      Section.Size > File.size() - Section.Offset)
    return std::nullopt;
  return File.substr(Section.Offset, Section.Size);
}

Error PerfDataReader::readHeader() {
  StringRef Front = File.drop_front(sizeof(perf::Magic));
  if (take<uint64_t>(Front) == perf::PipeHeaderSize) {
    IsPipe = true;
    Records = Front;
    return Error::success();
  }

  Front = File;
  std::optional<perf::FileHeader> Header = take<perf::FileHeader>(Front);
  if (!Header || Header->Size < sizeof(perf::FileHeader))
    return damaged("the header is incomplete");
  if (Header->Features[0] >> perf::FeatureDirFormat & 1)
    return makeFileError(path(), "its samples are in other files",
                         "record without --threads");
  std::optional<StringRef> Attrs = section(Header->Attrs);
  if (!Attrs || Attrs->empty() ||
      Header->AttrSize < PERF_ATTR_SIZE_VER0 + sizeof(perf::FileSection) ||
      Attrs->size() % Header->AttrSize)
    return damaged("the table of events is invalid");
  uint64_t IDBytes = 0;
  for (; !Attrs->empty(); *Attrs = Attrs->drop_front(Header->AttrSize)) {
    StringRef Entry = Attrs->take_front(Header->AttrSize);
    StringRef Tail = Entry.take_back(sizeof(perf::FileSection));
    std::optional<StringRef> IDs = section(*take<perf::FileSection>(Tail));
    if (IDs)
      IDBytes += IDs->size();
    if (!IDs || IDBytes > File.size())
      return damaged("the IDs of an event lie outside the file");
    EventTable.add(Entry.drop_back(sizeof(perf::FileSection)), *IDs);
  }

  if (Header->Data.Offset > File.size())
    return damaged("the records lie outside the file");
  std::optional<StringRef> Data = section(Header->Data);
  IsCutShort = !Data || Data->empty();
  Records = IsCutShort ? File.drop_front(Header->Data.Offset) : *Data;
  if (!IsCutShort)
    readFeatures(*Header);
  return Error::success();
}

void PerfDataReader::readFeatures(const perf::FileHeader &Header) {
  if (!(Header.Features[0] >> perf::FeatureBuildID & 1))
    return;
  unsigned Index = popcount(Header.Features[0] &
                            maskTrailingOnes<uint64_t>(perf::FeatureBuildID));
  StringRef Entry = File.substr(Header.Data.Offset + Header.Data.Size +
                                Index * sizeof(perf::FileSection));
  std::optional<perf::FileSection> Place = take<perf::FileSection>(Entry);
  std::optional<StringRef> Table = Place ? section(*Place) : std::nullopt;
  IsCutShort = !Table;
  for (RawRecord Record; Table && takeRecord(*Table, Record);)
    readBuildID(Record);
}

void PerfDataReader::readBuildID(const RawRecord &Record) {
  StringRef Body = Record.Body;
  if (auto Entry = take<perf::BuildIDEntry>(Body)) {
    ArrayRef<uint8_t> ID = Entry->Bytes;
    if (Record.Header.misc & perf::MiscBuildIDSize)
      ID = ID.take_front(Entry->Size);
    BuildIDs[Body.split('\0').first].assign(ID.begin(), ID.end());
  }
}

void PerfDataReader::readMapping(const RawRecord &Record, ProcessEvent Event) {
  StringRef Body = Record.Body;
  std::optional<perf::Mmap> Fields;
  Event.Executable = !(Record.Header.misc & PERF_RECORD_MISC_MMAP_DATA);
  if (Record.Header.type == PERF_RECORD_MMAP) {
    Fields = take<perf::Mmap>(Body);
  } else if (auto Long = take<perf::Mmap2>(Body)) {
    Fields = static_cast<perf::Mmap &>(*Long);
    if (Record.Header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
      append_range(
          Event.BuildID,
          ArrayRef(Long->BuildID.Bytes).take_front(Long->BuildID.Size));
  }
  if (!Fields)
    return;
  Event.Pid = Fields->Pid;
  Event.Address = Fields->Address;
  Event.Size = Fields->Size;
  Event.FileOffset = Fields->FileOffset;
  Event.Path = Body.split('\0').first;
  Events.push_back(std::move(Event));
}

void PerfDataReader::scanRecord(const RawRecord &Record, uint64_t Position) {
  if (Record.Header.type == PERF_RECORD_SAMPLE)
    return;
  StringRef Body = Record.Body;
  ProcessEvent Event;
  Event.Time = HasClock ? EventTable.parseTime(Body) : Position;
  switch (Record.Header.type) {
  case PERF_RECORD_MMAP:
  case PERF_RECORD_MMAP2:
    readMapping(Record, std::move(Event));
    break;
  case PERF_RECORD_COMM:
    if (auto Comm = take<perf::Comm>(Body);
        Comm && Record.Header.misc & PERF_RECORD_MISC_COMM_EXEC) {
      Event.Kind = ProcessEvent::Exec;
      Event.Pid = Comm->Pid;
      Events.push_back(std::move(Event));
    }
    break;
  case PERF_RECORD_FORK:
    // A new thread changes nothing. Nor does a process that perf found running,
    // whose own mappings follow. Nor does an exit, after which samples can
    // still arrive: the next fork starts the ID afresh.
    if (auto Task = take<perf::Task>(Body);
        Task && Task->Pid != Task->ParentPid &&
        !(Record.Header.misc & PERF_RECORD_MISC_FORK_EXEC)) {
      Event.Kind = ProcessEvent::Fork;
      Event.Pid = Task->Pid;
      Event.ParentPid = Task->ParentPid;
      Events.push_back(std::move(Event));
    }
    break;
  case PERF_RECORD_LOST:
    if (auto Lost = take<perf::Lost>(Body))
      DroppedSamples += Lost->Count;
    break;
  case PERF_RECORD_LOST_SAMPLES:
    LostSampleTotals += take<uint64_t>(Body).value_or(0);
    break;
  case perf::RecordHeaderAttr:
    if (Body.size() >= PERF_ATTR_SIZE_VER0) {
      uint32_t Size = support::endian::read32le(
          Body.data() + offsetof(perf_event_attr, size));
      EventTable.add(Body.take_front(Size), Body.substr(Size));
      HasClock = EventTable.hasClock();
    }
    break;
  case perf::RecordHeaderBuildID:
    readBuildID(Record);
    break;
  default:
    break;
  }
}

Error PerfDataReader::scanPlainRecords() {
  StringRef Rest = Records;
  for (bool More = true; More;) {
    const char *Start = Rest.data();
    while (size_t(Rest.data() - Start) < BlockSize) {
      uint64_t Position = Rest.data() - File.data();
      RawRecord Record;
      More = takeRecord(Rest, Record);
      if (!More)
        break;
      IsCompressed |= !compressedPiece(Record).empty();
      scanRecord(Record, Position);
    }
    release(Blocks.emplace_back(Start, Rest.data() - Start));
  }
  if (Rest.empty())
    return Error::success();
  if (!IsCutShort && !(IsPipe && Rest.size() <= UINT16_MAX))
    return damaged("the record at offset " + Twine(Rest.data() - File.data()) +
                   " has an impossible size");
  IsCutShort = true;
  return Error::success();
}

Error PerfDataReader::scanCompressedRecords() {
  Inflater Source(*this);
  SmallVector<char, 0> Block;
  do {
    uint64_t Position = Source.next(Block);
    StringRef Rest(Block.data(), Block.size());
    for (RawRecord Record; takeRecord(Rest, Record);)
      scanRecord(Record, Position + (Record.Body.data() - Block.data()));
  } while (!Block.empty());
  if (!Source.Failure.empty())
    return damaged(Source.Failure);
  IsCutShort |= !Source.Partial.empty();
  return Error::success();
}

Error PerfDataReader::scan() {
  if (Error E = readHeader())
    return E;
  HasClock = EventTable.hasClock();
  if (Error E = scanPlainRecords())
    return E;
  if (IsCompressed)
    if (Error E = scanCompressedRecords())
      return E;
  if (EventTable.empty())
    return damaged("it describes no event");

  HasBranches = EventTable.hasBranches();
  HasStacks = EventTable.hasStacks();
  // perf 6.1 and later count the same losses again at the end.
  DroppedSamples = std::max(DroppedSamples, LostSampleTotals);
  for (ProcessEvent &Event : Events) {
    // The table's name for the kernel lacks the mapping's "_text".
    StringRef Name = Event.Path;
    if (Name.starts_with("[kernel.kallsyms]"))
      Name = "[kernel.kallsyms]";
    if (Event.Kind == ProcessEvent::Map && Event.BuildID.empty())
      Event.BuildID = BuildIDs.lookup(Name);
  }
  return Error::success();
}

void PerfDataReader::visitSamples(StringRef Block, uint64_t Position,
                                  unsigned Thread, SampleVisitor Visit) {
  StringRef Rest = Block;
  for (RawRecord Record; takeRecord(Rest, Record);) {
    if (Record.Header.type != PERF_RECORD_SAMPLE)
      continue;
    Sample S;
    if (!EventTable.parseSample(Record.Body, S)) {
      ++MalformedSamples;
      continue;
    }
    if (!HasClock)
      S.Time = Position + (Record.Body.data() - Block.data());
    Visit(Thread, S);
  }
}

void PerfDataReader::forEachSample(unsigned Threads, SampleVisitor Visit) {
  MalformedSamples = 0;
  runJobs(Blocks.size(), Threads, [&](unsigned Thread, size_t Job) {
    visitSamples(Blocks[Job], Blocks[Job].data() - File.data(), Thread, Visit);
    release(Blocks[Job]);
  });
  if (!IsCompressed)
    return;

  Inflater Source(*this);
  std::mutex Turn;
  runJobs(Threads, Threads, [&](unsigned Thread, size_t) {
    SmallVector<char, 0> Block;
    do {
      std::unique_lock Lock(Turn);
      uint64_t Position = Source.next(Block);
      Lock.unlock();
      visitSamples({Block.data(), Block.size()}, Position, Thread, Visit);
    } while (!Block.empty());
  });
}

Expected<std::unique_ptr<Recording>>
pgo::openPerfData(std::unique_ptr<MemoryBuffer> Contents) {
  auto Reader = std::make_unique<PerfDataReader>(std::move(Contents));
  if (Error E = Reader->scan())
    return E;
  return Reader;
}
