//===- TuningFileTest.cpp - Reading what a search wrote -------------------===//

#include "Loop/TuningFile.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace llvm::pgo;

static Tuning randomTuning(std::mt19937 &Random) {
  Tuning T;
  for (const Choice &C : choices())
    if (Random() % 2)
      T.Choices.push_back(&C);
  std::shuffle(T.Choices.begin(), T.Choices.end(), Random);
  for (StringRef File : {"a.c", "two words.h", "#1:2.cpp", "\xc3\xa9\"$.c"})
    if (Random() % 2)
      T.Unpredictable.push_back(
          (File + ":" + utostr(Random() % 9999) + ":" + utostr(Random() % 80))
              .str());
  return T;
}

TEST(TuningFile, MeansTheSameHoweverItIsSpaced) {
  std::mt19937 Random(1);
  for (int Round = 0; Round < 300; ++Round) {
    auto Method = static_cast<Mode>(Random() % 4);
    Tuning Written = randomTuning(Random);
    std::string Clean = formatTuning(Method, Written), Saved;
    StringRef Ends[] = {"\n",      "\r\n", "\r",
                        " \t\n  ", "\n\n", "\n # mode cs\r\n"};
    for (StringRef Line : split(Clean, '\n'))
      Saved += (Line + Ends[Random() % std::size(Ends)]).str();

    Mode ReadMethod = Mode::Tune;
    Tuning Read = randomTuning(Random);
    ASSERT_EQ(toString(parseTuning(Saved, "f", ReadMethod, Read)), "") << Saved;
    EXPECT_EQ(ReadMethod, Method);
    EXPECT_EQ(Read.Choices, Written.Choices);
    EXPECT_EQ(Read.Unpredictable, Written.Unpredictable);
  }
}
