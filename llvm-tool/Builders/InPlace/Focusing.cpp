//===- Focusing.cpp - Which files are worth a training build --------------===//

#include "Builders/InPlace/Focusing.h"
#include "Builders/InPlace/Replay.h"
#include "Support/Files.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::pgo;

using namespace llvm::object;

/// Returns false if \p Path is no native object.
static bool
forEachFunction(StringRef Path,
                function_ref<void(StringRef Name, bool IsWeak)> Visit) {
  auto File = expectedToOptional(readFile(Path));
  auto Object = File ? expectedToOptional(ELF64LEObjectFile::create(**File))
                     : std::nullopt;
  if (!Object)
    return false;
  for (ELFSymbolRef Symbol : Object->symbols())
    if (Symbol.getELFType() == ELF::STT_FUNC && Symbol.getSize())
      Visit(expectedToOptional(Symbol.getName()).value_or(""),
            Symbol.getBinding() == ELF::STB_WEAK);
  return true;
}

std::set<std::string>
pgo::findColdCompiles(const Journal &Steps,
                      ArrayRef<const BuildStep *> Compiles,
                      const StringMap<double> &Samples) {
  constexpr double FewestSamples = 200, ColdShare = 0.001;
  // Of an inline function with less than this, one copy is enough to train.
  constexpr double SharedShare = 0.005;
  struct Function {
    double Samples = 0;
    bool IsWeak = false;
    std::vector<std::string> Compiles;
  };
  std::map<std::string, Function> Functions;
  std::set<std::string> Cold;
  for (const BuildStep *Step : Compiles) {
    bool IsNative = forEachFunction(Steps.copyOfObject(*Step),
                                    [&](StringRef Name, bool IsWeak) {
                                      if (double Count = Samples.lookup(Name)) {
                                        Function &F = Functions[Name.str()];
                                        F.Samples = Count;
                                        F.IsWeak = IsWeak;
                                        F.Compiles.push_back(Step->id());
                                      }
                                    });
    // Under LTO, a file's samples may all be in the functions of others.
    if (IsNative && Step->IsPlain)
      Cold.insert(Step->id());
  }

  SmallVector<Function, 0> Sorted(make_second_range(Functions));
  sort(Sorted, [](auto &A, auto &B) { return A.Samples > B.Samples; });
  double Total = 0;
  for (const Function &F : Sorted)
    Total += F.Samples;
  if (Total < FewestSamples)
    return {};
  double Left = Total;
  for (Function &F : Sorted) {
    if (Left <= ColdShare * Total)
      break;
    Left -= F.Samples;
    if (F.IsWeak && F.Samples < SharedShare * Total)
      F.Compiles.resize(1);
    for (const std::string &ID : F.Compiles)
      Cold.erase(ID);
  }
  return Cold;
}

bool pgo::warmFilesWithCopies(Treatments &T,
                              ArrayRef<const BuildStep *> Compiles) {
  std::set<std::string> &Cold = T.Sampled.ColdCompiles;
  StringSet<> NoLongerInlined;
  for (const BuildStep *Step : Compiles) {
    if (Cold.count(Step->id()))
      continue;
    StringSet<> Before;
    forEachFunction(T.Steps.copyOfObject(*Step),
                    [&](StringRef Name, bool) { Before.insert(Name); });
    forEachFunction(variantOf(T, *Step), [&](StringRef Name, bool IsWeak) {
      if (IsWeak && !Before.contains(Name))
        NoLongerInlined.insert(Name);
    });
  }
  size_t Count = Cold.size();
  for (const BuildStep *Step : Compiles)
    if (Cold.count(Step->id()))
      forEachFunction(T.Steps.copyOfObject(*Step), [&](StringRef Name, bool) {
        if (NoLongerInlined.contains(Name))
          Cold.erase(Step->id());
      });
  return Cold.size() != Count;
}
