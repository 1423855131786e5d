//===- PerfEventTable.cpp - The layout of each event's records ------------===//

#include "Trace/PerfEventTable.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {

/// Takes fields off the front of a record. Once one does not fit, all are 0.
class FieldReader {
public:
  explicit FieldReader(StringRef Rest) : Rest(Rest) {}

  template <typename T> ArrayRef<T> array(uint64_t Count) {
    static_assert(alignof(T) == 1);
    if (Count > Rest.size() / sizeof(T)) {
      Rest = "";
      Failed = true;
      return {};
    }
    ArrayRef Result(reinterpret_cast<const T *>(Rest.data()), Count);
    Rest = Rest.drop_front(Count * sizeof(T));
    return Result;
  }

  template <typename T = support::ulittle64_t> uint64_t number() {
    ArrayRef<T> One = array<T>(1);
    return One.empty() ? 0 : uint64_t(One[0]);
  }

  void skipBytes(uint64_t Count) { (void)array<char>(Count); }
  void skipWords(uint64_t Count) { (void)array<support::ulittle64_t>(Count); }

  bool Failed = false;

private:
  StringRef Rest;
};

} // namespace

/// A filtered branch stack, or one that holds the call stack, leaves out taken
/// branches: the code between two entries was not run straight through.
static bool recordsAllBranches(const perf_event_attr &Event) {
  constexpr uint64_t Filters =
      PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_ANY_RETURN |
      PERF_SAMPLE_BRANCH_IND_CALL | PERF_SAMPLE_BRANCH_COND |
      PERF_SAMPLE_BRANCH_CALL_STACK | PERF_SAMPLE_BRANCH_IND_JUMP |
      PERF_SAMPLE_BRANCH_CALL;
  return Event.sample_type & PERF_SAMPLE_BRANCH_STACK &&
         (Event.branch_sample_type & PERF_SAMPLE_BRANCH_ANY ||
          !(Event.branch_sample_type & Filters));
}

/// perf adds such an event to collect mappings.
static bool isDummy(const perf_event_attr &Event) {
  return Event.type == PERF_TYPE_SOFTWARE &&
         Event.config == PERF_COUNT_SW_DUMMY;
}

void PerfEventTable::add(StringRef Attribute, StringRef IDs) {
  perf_event_attr Event = {};
  memcpy(&Event, Attribute.data(), std::min(Attribute.size(), sizeof(Event)));
  for (uint64_t ID :
       FieldReader(IDs).array<support::ulittle64_t>(IDs.size() / 8))
    ByID[ID] = Events.size();
  if (!FirstSampled && !isDummy(Event))
    FirstSampled = Events.size();
  HasBranches |= recordsAllBranches(Event);
  Events.push_back(Event);
}

bool PerfEventTable::isChosen(const perf_event_attr &Event) const {
  if (HasBranches)
    return recordsAllBranches(Event);
  const perf_event_attr &First = Events[FirstSampled.value_or(0)];
  // On a hybrid processor, the high half names the kind of core.
  uint64_t Mask = Event.type == PERF_TYPE_HARDWARE ? UINT32_MAX : UINT64_MAX;
  return Event.type == First.type && !((Event.config ^ First.config) & Mask);
}

bool PerfEventTable::hasClock() const {
  return all_of(Events, [](const perf_event_attr &Event) {
    return Event.sample_id_all && Event.sample_type & PERF_SAMPLE_TIME;
  });
}

bool PerfEventTable::hasStacks() const {
  return any_of(Events, [&](const perf_event_attr &Event) {
    return isChosen(Event) && Event.sample_type & PERF_SAMPLE_CALLCHAIN &&
           !Event.exclude_callchain_user;
  });
}

const perf_event_attr *PerfEventTable::findEvent(StringRef Body,
                                                 bool IsSample) const {
  if (Events.size() <= 1)
    return Events.empty() ? nullptr : Events.data();
  uint64_t Fields = Events[0].sample_type;
  if (!(Fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
    return Events.data();
  uint64_t Between = IsSample ? PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                                    PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR
                              : PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
  size_t Distance =
      Fields & PERF_SAMPLE_IDENTIFIER ? 0 : 8 * popcount(Fields & Between);
  if (Body.size() < Distance + 8)
    return nullptr;
  auto Found = ByID.find(support::endian::read64le(
      IsSample ? Body.begin() + Distance : Body.end() - Distance - 8));
  // The records that perf makes up have ID 0 and the first event's layout.
  return &Events[Found == ByID.end() ? 0 : Found->second];
}

uint64_t PerfEventTable::parseTime(StringRef Body) const {
  const perf_event_attr *Event = findEvent(Body, /*IsSample=*/false);
  if (!Event)
    return 0;
  size_t Distance =
      8 * popcount(Event->sample_type &
                   (PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                    PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER));
  return FieldReader(Body.take_back(Distance)).number();
}

static void skipCounterValues(FieldReader &Fields, uint64_t Format) {
  constexpr uint64_t FormatLost = 1 << 4; // Since Linux 6.0.
  uint64_t Counters = Format & PERF_FORMAT_GROUP ? Fields.number() : 1;
  Fields.skipWords(popcount(Format & (PERF_FORMAT_TOTAL_TIME_ENABLED |
                                      PERF_FORMAT_TOTAL_TIME_RUNNING)));
  Fields.skipWords(SaturatingMultiply<uint64_t>(
      Counters, 1 + popcount(Format & (PERF_FORMAT_ID | FormatLost))));
}

/// A marker says whose frames follow. Those of guests are left out.
static void splitCallChain(ArrayRef<support::ulittle64_t> Chain,
                           Sample &Result) {
  auto IsMarker = [](uint64_t Entry) { return Entry >= PERF_CONTEXT_MAX; };
  while (!Chain.empty()) {
    uint64_t Marker = IsMarker(Chain[0]) ? uint64_t(Chain.consume_front())
                                         : uint64_t(PERF_CONTEXT_USER);
    ArrayRef<support::ulittle64_t> Frames = Chain.take_until(IsMarker);
    if (Marker == PERF_CONTEXT_USER)
      Result.Stack = Frames;
    else if (Marker == PERF_CONTEXT_KERNEL)
      Result.KernelStack = Frames;
    Chain = Chain.drop_front(Frames.size());
  }
}

bool PerfEventTable::parseSample(StringRef Body, Sample &Result) const {
  const perf_event_attr *Event = findEvent(Body, /*IsSample=*/true);
  if (!Event)
    return false;
  Result.OfOtherEvent = !isChosen(*Event);
  uint64_t Type = Event->sample_type;
  FieldReader Fields(Body);
  Fields.skipWords(popcount(Type & PERF_SAMPLE_IDENTIFIER));
  if (Type & PERF_SAMPLE_IP)
    Result.IP = Fields.number();
  if (Type & PERF_SAMPLE_TID) {
    Result.Pid = Fields.number<support::ulittle32_t>();
    Result.Tid = Fields.number<support::ulittle32_t>();
  }
  if (Type & PERF_SAMPLE_TIME)
    Result.Time = Fields.number();
  Fields.skipWords(popcount(Type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
                                    PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |
                                    PERF_SAMPLE_PERIOD)));
  if (Type & PERF_SAMPLE_READ)
    skipCounterValues(Fields, Event->read_format);
  if (Type & PERF_SAMPLE_CALLCHAIN)
    splitCallChain(Fields.array<support::ulittle64_t>(Fields.number()), Result);
  if (Type & PERF_SAMPLE_RAW)
    Fields.skipBytes(Fields.number<support::ulittle32_t>());
  if (recordsAllBranches(*Event)) {
    uint64_t Count = Fields.number();
    Fields.skipWords(
        popcount(Event->branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX));
    Result.Branches = Fields.array<BranchRecord>(Count);
  }
  return !Fields.Failed;
}
