//===- PerfDataWriter.cpp - Writes perf.data as events arrive -------------===//

#include "Trace/PerfDataWriter.h"
#include "Support/Diagnostics.h"
#include "Trace/PerfFormat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

/// perf refuses an attribute that is larger than the one it was built with.
static constexpr uint64_t AttrSize = PERF_ATTR_SIZE_VER7;
static constexpr uint64_t AttrEntrySize = AttrSize + sizeof(perf::FileSection);
static constexpr uint64_t DataOffset = sizeof(perf::FileHeader) + AttrEntrySize;
static constexpr size_t FlushSize = 256 << 10;

template <typename Type> static StringRef bytesOf(const Type &Value) {
  return {reinterpret_cast<const char *>(&Value), sizeof(Value)};
}

static size_t paddedSize(StringRef Name) { return alignTo(Name.size() + 1, 8); }

static void appendName(std::string &Out, StringRef Name) {
  Out += Name;
  Out.append(paddedSize(Name) - Name.size(), 0);
}

Expected<std::unique_ptr<PerfDataWriter>>
PerfDataWriter::create(StringRef Path, uint64_t Period, bool HasBranches) {
  std::unique_ptr<PerfDataWriter> Writer(new PerfDataWriter(Path, HasBranches));
  std::error_code EC;
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)) {
    // A pipe would wait for its reader here, and cannot seek.
    EC = sys::fs::openFileForReadWrite(
        Path, Writer->FD, sys::fs::CD_OpenExisting, sys::fs::OF_None);
  } else {
    // The name is not a model for createUniqueFile: it may hold a '%'.
    SmallString<128> Target;
    if (!sys::fs::real_path(Path, Target))
      Writer->Path = Target.str();
    std::string Temporary = Writer->Path + ".XXXXXX";
    Writer->FD = mkostemp(Temporary.data(), O_CLOEXEC);
    if (Writer->FD < 0)
      EC = errnoAsErrorCode();
    else
      Writer->TemporaryPath = Temporary;
  }

  perf_event_attr Attr = {};
  Attr.type = PERF_TYPE_SOFTWARE;
  Attr.size = AttrSize;
  Attr.config = PERF_COUNT_SW_CPU_CLOCK;
  Attr.sample_period = Period;
  Attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                     PERF_SAMPLE_CALLCHAIN;
  Attr.exclude_kernel = Attr.exclude_hv = Attr.sample_id_all = true;
  Attr.mmap = Attr.mmap2 = Attr.comm = Attr.comm_exec = Attr.task = true;
  if (HasBranches) {
    Attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
    Attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY;
  }
  if (!EC) {
    std::string Entry = bytesOf(Attr).take_front(AttrSize).str();
    Entry.resize(AttrEntrySize);
    Writer->writeAt(sizeof(perf::FileHeader), Entry);
    // To a reader, a data size of 0 means that the writer died.
    Writer->Pending += bytesOf(perf_event_header{perf::RecordFinishedRound, 0,
                                                 sizeof(perf_event_header)});
    Writer->flush();
    EC = Writer->Failure;
  }
  if (EC)
    return makeFileError(Path, "cannot write the recording: " + EC.message(),
                         "name another file with -o");
  return Writer;
}

PerfDataWriter::~PerfDataWriter() {
  if (FD >= 0)
    close(FD);
  if (!TemporaryPath.empty())
    unlink(TemporaryPath.c_str());
}

Error PerfDataWriter::publish() {
  if (TemporaryPath.empty())
    return Error::success();
  if (std::error_code EC = sys::fs::rename(TemporaryPath, Path))
    return makeFileError(Path, "cannot replace it: " + EC.message(),
                         "name another file with -o");
  TemporaryPath.clear();
  return Error::success();
}

template <typename Body>
void PerfDataWriter::addRecord(uint32_t Type, uint16_t Misc, Stamp At,
                               const Body &Fields,
                               std::optional<StringRef> Name) {
  uint16_t Size = sizeof(perf_event_header) + sizeof(Fields) +
                  (Name ? paddedSize(*Name) : 0) + sizeof(At);
  Pending += bytesOf(perf_event_header{Type, Misc, Size});
  Pending += bytesOf(Fields);
  if (Name)
    appendName(Pending, *Name);
  Pending += bytesOf(At);
}

void PerfDataWriter::addName(Stamp At, StringRef Name, bool IsExec) {
  addRecord(PERF_RECORD_COMM, IsExec ? PERF_RECORD_MISC_COMM_EXEC : 0, At,
            perf::Comm{At.Pid, At.Tid}, Name);
}

void PerfDataWriter::addFork(Stamp At, uint32_t ParentPid, uint32_t ParentTid) {
  addRecord(PERF_RECORD_FORK, 0, At,
            perf::Task{At.Pid, ParentPid, At.Tid, ParentTid, At.Time});
}

void PerfDataWriter::addExit(Stamp At, uint32_t ParentPid, uint32_t ParentTid) {
  addRecord(PERF_RECORD_EXIT, 0, At,
            perf::Task{At.Pid, ParentPid, At.Tid, ParentTid, At.Time});
}

void PerfDataWriter::addLost(Stamp At, uint64_t Count) {
  addRecord(PERF_RECORD_LOST, 0, At, perf::Lost{0, Count});
}

void PerfDataWriter::addMapping(Stamp At, const Mapping &Map) {
  perf::Mmap2 Fields = {};
  static_cast<perf::Mmap &>(Fields) = {At.Pid, At.Tid, Map.Address, Map.Size,
                                       Map.FileOffset};
  Fields.Protection = PROT_READ | PROT_EXEC;
  Fields.Flags = MAP_PRIVATE;
  uint16_t Misc = PERF_RECORD_MISC_USER;
  ArrayRef<uint8_t> ID = Map.BuildID.take_front(sizeof(Fields.BuildID.Bytes));
  if (!ID.empty()) {
    Misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
    Fields.BuildID = {uint8_t(ID.size()), {}, {}};
    copy(ID, Fields.BuildID.Bytes);

    std::string &Entry = BuildIDs[(Map.Path + toStringRef(ID)).str()];
    if (Entry.empty()) {
      perf::BuildIDEntry Known = {-1, {}, uint8_t(ID.size()), {}};
      copy(ID, Known.Bytes);
      Entry += bytesOf(
          perf_event_header{0, PERF_RECORD_MISC_USER | perf::MiscBuildIDSize,
                            uint16_t(sizeof(perf_event_header) + sizeof(Known) +
                                     paddedSize(Map.Path))});
      Entry += bytesOf(Known);
      appendName(Entry, Map.Path);
    }
  }
  addRecord(PERF_RECORD_MMAP2, Misc, At, Fields, Map.Path);
}

void PerfDataWriter::addSample(Stamp At, ArrayRef<uint64_t> Frames,
                               ArrayRef<uint64_t> Branches) {
  size_t Words =
      6 + Frames.size() + (HasBranches ? 1 + Branches.size() / 2 * 3 : 0);
  size_t Start = Pending.size();
  Pending.resize(Start + Words * 8);
  char *Out = Pending.data() + Start;
  auto Put = [&](const auto &Value) {
    memcpy(Out, &Value, sizeof(Value));
    Out += sizeof(Value);
  };
  Put(perf_event_header{PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                        uint16_t(Words * 8)});
  Put(Frames.front());
  Put(At);
  Put(uint64_t(Frames.size() + 1));
  Put(uint64_t(PERF_CONTEXT_USER));
  for (uint64_t Frame : Frames)
    Put(Frame);
  if (HasBranches) {
    Put(uint64_t(Branches.size() / 2));
    for (size_t I = 0; I + 1 < Branches.size(); I += 2) {
      perf_branch_entry Entry = {};
      Entry.from = Branches[I];
      Entry.to = Branches[I + 1];
      Put(Entry);
    }
  }
  if (Pending.size() >= FlushSize)
    flush();
}

/// Returns how much was written.
size_t PerfDataWriter::writeAt(uint64_t Offset, StringRef Bytes) {
  size_t Done = 0;
  while (Done != Bytes.size()) {
    ssize_t Size = sys::RetryAfterSignal(-1, pwrite, FD, Bytes.data() + Done,
                                         Bytes.size() - Done, Offset + Done);
    if (Size < 0) {
      Failure = errnoAsErrorCode();
      break;
    }
    Done += Size;
  }
  return Done;
}

void PerfDataWriter::writeHeader(uint64_t Features) {
  writeAt(0, bytesOf(perf::FileHeader{perf::Magic,
                                      sizeof(perf::FileHeader),
                                      AttrEntrySize,
                                      {sizeof(perf::FileHeader), AttrEntrySize},
                                      {DataOffset, DataSize},
                                      {},
                                      {Features}}));
}

void PerfDataWriter::flush() {
  if (!Failure && !Pending.empty()) {
    size_t Written = writeAt(DataOffset + DataSize, Pending);
    // Only whole records count.
    for (size_t Start = 0; Start != Written;) {
      perf_event_header Header;
      memcpy(&Header, Pending.data() + Start, sizeof(Header));
      Start += Header.size;
      if (Start > Written)
        break;
      DataSize += Header.size;
      NumSamples += Header.type == PERF_RECORD_SAMPLE;
    }
    writeHeader(0);
  }
  Pending.clear();
}

Error PerfDataWriter::finish() {
  flush();
  if (!Failure) {
    std::string Table;
    for (const auto &[Key, Entry] : BuildIDs)
      Table += Entry;
    uint64_t Features = 1 << perf::FeatureBuildID |
                        uint64_t(HasBranches) << perf::FeatureBranchStack;
    uint64_t TableOffset =
        DataOffset + DataSize + popcount(Features) * sizeof(perf::FileSection);
    std::string Sections =
        bytesOf(perf::FileSection{TableOffset, Table.size()}).str();
    if (HasBranches)
      Sections += bytesOf(perf::FileSection{TableOffset + Table.size(), 0});
    writeAt(DataOffset + DataSize, Sections + Table);
    if (!Failure)
      writeHeader(Features);
  }
  return errorCodeToError(Failure);
}
