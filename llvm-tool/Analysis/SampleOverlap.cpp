//===- SampleOverlap.cpp - How alike two sample profiles are --------------===//

#include "Analysis/SampleOverlap.h"
#include "ProfileData/ProfileFiles.h"
#include "Support/Diagnostics.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/ProfileData/SampleProfReader.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

LineTally pgo::tallyLines(const FunctionSamples &Function,
                          uint64_t HotThreshold) {
  LineTally Tally;
  SmallVector<const FunctionSamples *> Pending = {&Function};
  while (!Pending.empty()) {
    const FunctionSamples *Next = Pending.pop_back_val();
    for (const SampleRecord &Line : make_second_range(Next->getBodySamples())) {
      Tally.Sum += Line.getSamples();
      Tally.Peak = std::max(Tally.Peak, Line.getSamples());
      Tally.NumHot += Line.getSamples() >= HotThreshold;
    }
    for (const auto &Callees : make_second_range(Next->getCallsiteSamples()))
      for (const FunctionSamples &Callee : make_second_range(Callees))
        Pending.push_back(&Callee);
  }
  return Tally;
}

/// Calls \p Visit for each key of either map with both its values, one of which
/// may be null.
template <typename Map, typename Fn>
static void forEachKey(const Map &Base, const Map &Test, Fn Visit) {
  size_t Shared = 0;
  for (const auto &[Key, Value] : Base) {
    auto Other = Test.find(Key);
    Shared += Other != Test.end();
    Visit(&Value, Other == Test.end() ? nullptr : &Other->second);
  }
  if (Shared == Test.size())
    return;
  for (const auto &[Key, Value] : Test)
    if (!Base.count(Key))
      Visit(nullptr, &Value);
}

namespace {
class Comparer {
public:
  Comparer(const SampleProfileFile &Base, const SampleProfileFile &Test)
      : BaseHot(hotThreshold(Base)), TestHot(hotThreshold(Test)) {}

  void addFunction(const FunctionSamples *Base, const FunctionSamples *Test);
  SampleOverlap finish();

private:
  /// A line, or a whole inlined callee that the other profile lacks.
  using Unit = std::optional<LineTally>;

  static uint64_t hotThreshold(const SampleProfileFile &File) {
    return ProfileSummaryBuilder::getHotCountThreshold(
        File->getSummary().getDetailedSummary());
  }

  static Unit unitOf(const FunctionSamples *Function, uint64_t Hot) {
    return Function ? Unit(tallyLines(*Function, Hot)) : Unit();
  }

  static Unit unitOf(const SampleRecord *Line) {
    return Line ? Unit({Line->getSamples(), Line->getSamples(), 1}) : Unit();
  }

  /// These return the distance between the shares of \p In.
  double addUnit(Unit Base, Unit Test, SampleComparison &In);
  double addBodies(const FunctionSamples &Base, const FunctionSamples &Test,
                   SampleComparison &In);

  const uint64_t BaseHot;
  const uint64_t TestHot;
  SampleOverlap Result;
};
} // namespace

double Comparer::addUnit(Unit Base, Unit Test, SampleComparison &In) {
  uint64_t BaseSum = Base ? Base->Sum : 0;
  uint64_t TestSum = Test ? Test->Sum : 0;
  In.Smaller += std::min(BaseSum, TestSum);
  In.Larger += std::max(BaseSum, TestSum);
  In.BaseOnly += Test ? 0 : BaseSum;
  In.TestOnly += Base ? 0 : TestSum;
  Result.HotLines.add(BaseSum >= BaseHot, TestSum >= TestHot,
                      (Base ? Base : Test)->NumHot);
  return std::abs(share(BaseSum, In.Base) - share(TestSum, In.Test));
}

double Comparer::addBodies(const FunctionSamples &Base,
                           const FunctionSamples &Test, SampleComparison &In) {
  double Distance = 0;
  forEachKey(Base.getBodySamples(), Test.getBodySamples(),
             [&](const SampleRecord *B, const SampleRecord *T) {
               Distance += addUnit(unitOf(B), unitOf(T), In);
             });
  auto AddCallee = [&](const FunctionSamples *B, const FunctionSamples *T) {
    Distance += B && T ? addBodies(*B, *T, In)
                       : addUnit(unitOf(B, BaseHot), unitOf(T, TestHot), In);
  };
  const FunctionSamplesMap None;
  forEachKey(Base.getCallsiteSamples(), Test.getCallsiteSamples(),
             [&](const FunctionSamplesMap *B, const FunctionSamplesMap *T) {
               forEachKey(B ? *B : None, T ? *T : None, AddCallee);
             });
  return Distance;
}

void Comparer::addFunction(const FunctionSamples *Base,
                           const FunctionSamples *Test) {
  Unit B = unitOf(Base, BaseHot);
  Unit T = unitOf(Test, TestHot);
  FunctionComparison Function;
  Function.Base = B ? B->Sum : 0;
  Function.Test = T ? T->Sum : 0;
  // finish() weighs the similarity, once the totals are known.
  if (B && T)
    Function.Similarity =
        std::max(0.0, 1 - addBodies(*Base, *Test, Function) / 2);
  else
    addUnit(B, T, Function);

  Result.Base += Function.Base;
  Result.Test += Function.Test;
  Result.Smaller += Function.Smaller;
  Result.Larger += Function.Larger;
  Result.BaseOnly += Function.BaseOnly;
  Result.TestOnly += Function.TestOnly;
  Result.Functions.add(Base, Test);
  Result.HotFunctions.add(B && B->Peak >= BaseHot, T && T->Peak >= TestHot);
  if (!Test)
    return;
  Function.Name = Test->getContext().toString();
  Function.InBase = Base;
  Function.TestPeak = T->Peak;
  Result.Details.push_back(std::move(Function));
}

SampleOverlap Comparer::finish() {
  sort(Result.Details, [](const auto &A, const auto &B) {
    return std::tie(B.Base, B.Test, A.Name) < std::tie(A.Base, A.Test, B.Name);
  });
  for (FunctionComparison &Function : Result.Details) {
    double OfBase = share(Function.Base, Result.Base);
    double OfTest = share(Function.Test, Result.Test);
    Function.Similarity *= 1 - std::abs(OfBase - OfTest);
    Result.Similarity += Function.Similarity * (OfBase + OfTest) / 2;
  }
  return std::move(Result);
}

Expected<SampleOverlap> pgo::compareSampleProfiles(StringRef BasePath,
                                                   StringRef TestPath) {
  Expected<SampleProfileFile> Base = SampleProfileFile::read(BasePath);
  if (!Base)
    return Base.takeError();
  Expected<SampleProfileFile> Test = SampleProfileFile::read(TestPath);
  if (!Test)
    return Test.takeError();
  if (Base->kind() != Test->kind())
    return makeFileError(TestPath,
                         "cannot be compared with '" + BasePath +
                             "': it counts " + Test->kind() + ", not " +
                             Base->kind(),
                         "compare only profiles that were converted alike");

  Comparer Compare(*Base, *Test);
  using Profiles = std::unordered_map<hash_code, FunctionSamples>;
  forEachKey<Profiles>((*Base)->getProfiles(), (*Test)->getProfiles(),
                       [&](const FunctionSamples *B, const FunctionSamples *T) {
                         Compare.addFunction(B, T);
                       });
  Base->bury();
  Test->bury();
  return Compare.finish();
}
