//===- TranscriptTest.cpp - Tests of comparing output ---------------------===//

#include "Loop/Transcript.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace llvm::pgo;

static RunOutput outputOf(StringRef Line) {
  RunOutput Output;
  Output.addLine(Line, "/b/app.pgo/Release", "/b");
  return Output;
}

TEST(Transcript, LeavesOutTimesAndNoResults) {
  EXPECT_EQ(withoutTimes("sum 12 in   0.25 s"), "sum 12 in <time>");
  EXPECT_EQ(withoutTimes("[ OK ] a.b2 (3 ms)"), "[ OK ] a.b2 ( <time>)");
  EXPECT_EQ(withoutTimes("1.5 micros/op; 70 MB/s"), " <time>; <time>");
  EXPECT_EQ(withoutTimes("7 runs, Time: 0.01"), "7 runs, Time: <time>");
  EXPECT_EQ(withoutTimes("v2 of Mar  4 2001 10:20:30"), "v2 of <time> <time>");
  for (StringRef Line : {"3 samples", "12 times", "0x1fs", "x1 s", "2001-3"})
    EXPECT_EQ(withoutTimes(Line), Line);
}

TEST(Transcript, TakesNestedBuildsForTheOuterOne) {
  EXPECT_TRUE(outputOf("/b/app.pgo/Release/generate/build/x, /b/y") ==
              outputOf("/b/x, /b/app.pgo/Release/candidate-0/build/y"));
  EXPECT_TRUE(outputOf("/b/x") != outputOf("/b/y"));
}

TEST(Transcript, SeesOneChangedNumberAnywhere) {
  std::mt19937 Random(1);
  constexpr unsigned Lines = 100000; // Well past the part that is kept as text.
  for (unsigned Changed : {0u, unsigned(Random() % Lines), Lines - 1}) {
    RunOutput Before, After;
    for (unsigned I = 0; I != Lines; ++I) {
      unsigned Value = Random();
      Before.addLine("value " + std::to_string(Value), "/g", "/b");
      After.addLine("value " + std::to_string(Value + (I == Changed)), "/g",
                    "/b");
    }
    EXPECT_TRUE(Before != After) << Changed;
  }
}
