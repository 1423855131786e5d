//===- RecordingTest.cpp - Properties of the readers of recordings --------===//

#include "Trace/PerfFormat.h"
#include "Trace/RecordingFile.h"
#include "llvm/Support/Format.h"
#include "gtest/gtest.h"
#include <random>
#include <zstd.h>

using namespace llvm;
using namespace llvm::pgo;

namespace {

/// The process, the length of the stack, the stack, and the branches' ends.
using Flat = std::vector<uint64_t>;

std::vector<Flat> randomSamples(unsigned Seed, size_t Count) {
  std::mt19937_64 Random(Seed);
  std::vector<Flat> Samples(Count);
  for (Flat &S : Samples) {
    S = {Random() % 100000, 1 + Random() % 5};
    for (size_t Left = S[1] + 2 * (1 + Random() % 20); Left; --Left)
      S.push_back(Random() >> 1 >> Random() % 63);
  }
  return Samples;
}

/// Empty if the recording is refused.
std::vector<Flat> readAll(StringRef Bytes, unsigned Threads) {
  auto Input = expectedToOptional(
      openRecording(MemoryBuffer::getMemBufferCopy(Bytes), Threads));
  if (!Input)
    return {};
  std::vector<std::map<uint64_t, Flat>> ByTime(Threads);
  (*Input)->forEachSample(Threads, [&](unsigned Thread, const Sample &S) {
    Flat &F = ByTime[Thread][S.Time] = {uint64_t(S.Pid), S.Stack.size()};
    append_range(F, S.Stack);
    for (const BranchRecord &Branch : S.Branches)
      F.insert(F.end(), {Branch.From, Branch.To});
  });
  for (auto &Part : drop_begin(ByTime))
    ByTime[0].merge(Part);
  auto All = make_second_range(ByTime[0]);
  return {All.begin(), All.end()};
}

std::string asText(ArrayRef<Flat> Samples) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (ArrayRef<uint64_t> S : Samples) {
    OS << S[0] << '/' << S[0] << " \n";
    for (uint64_t Frame : S.slice(2, S[1]))
      OS << format("\t%16" PRIx64 "\n", Frame);
    for (size_t I = 2 + S[1]; I < S.size(); I += 2)
      OS << format(" 0x%" PRIx64 "/0x%" PRIX64 "/P/-/-/%d ", S[I], S[I + 1],
                   int(I));
    OS << '\n';
  }
  return Text;
}

template <typename T> std::string bytesOf(const T &Value) {
  return {reinterpret_cast<const char *>(&Value), sizeof(Value)};
}

std::string record(uint32_t Type, const std::string &Body) {
  return bytesOf(perf_event_header{Type, 0, uint16_t(Body.size() + 8)}) + Body;
}

std::string pipeHeader() {
  perf_event_attr Event = {};
  Event.size = sizeof(Event);
  Event.sample_type =
      PERF_SAMPLE_TID | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK;
  return bytesOf(perf::Magic) + bytesOf(perf::PipeHeaderSize) +
         record(perf::RecordHeaderAttr, bytesOf(Event));
}

std::string asRecords(ArrayRef<Flat> Samples) {
  std::string Records;
  for (ArrayRef<uint64_t> S : Samples) {
    std::string Body;
    for (uint64_t Word : S.take_front(2 + S[1]))
      Body += bytesOf(Word);
    Body += bytesOf((S.size() - 2 - S[1]) / 2);
    for (size_t I = 2 + S[1]; I < S.size(); I += 2)
      Body += bytesOf(std::array<uint64_t, 3>{S[I], S[I + 1], 0});
    Records += record(PERF_RECORD_SAMPLE, Body);
  }
  return Records;
}

std::string compressed(StringRef Records) {
  std::string Stream(ZSTD_compressBound(Records.size()), 0), Result;
  Stream.resize(ZSTD_compress(Stream.data(), Stream.size(), Records.data(),
                              Records.size(), 1));
  for (size_t At = 0; At < Stream.size(); At += 50001)
    Result += record(perf::RecordCompressed, Stream.substr(At, 50001));
  return Result;
}

/// Each form takes several blocks.
TEST(Recording, YieldsWhatWasWrittenWithAnyNumberOfThreads) {
  std::vector<Flat> Samples = randomSamples(1, 9000);
  std::string Records = asRecords(Samples);
  for (const std::string &Bytes : {asText(Samples), pipeHeader() + Records,
                                   pipeHeader() + compressed(Records)})
    for (unsigned Threads : {1, 3})
      EXPECT_TRUE(readAll(Bytes, Threads) == Samples);
}

TEST(Recording, CutAnywhereYieldsTheWholeSamples) {
  std::vector<Flat> Samples = randomSamples(2, 6), Whole;
  std::string Bytes = pipeHeader();
  for (const Flat &S : Samples) {
    for (char Byte : asRecords(S)) {
      ASSERT_EQ(readAll(Bytes, 1), Whole);
      Bytes += Byte;
    }
    Whole.push_back(S);
  }
}

} // namespace
