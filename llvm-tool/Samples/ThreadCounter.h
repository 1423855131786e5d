//===- ThreadCounter.h - Sums samples on one thread -----------------------===//

#ifndef LLVM_PGO_SAMPLES_THREADCOUNTER_H
#define LLVM_PGO_SAMPLES_THREADCOUNTER_H

#include "AddressSpace/SampleResolver.h"
#include "Samples/CountOptions.h"
#include "Samples/ProfiledBinary.h"
#include "Samples/SampleAccount.h"
#include "Samples/StackUnwinder.h"
#include "llvm/ADT/StringMap.h"

namespace llvm::pgo {

/// What a profile is made from.
enum class CountingMethod { Addresses, Branches, Contexts };

/// What the threads share.
struct CountingSetup {
  const ProfiledBinaries &Binaries;
  const BinarySet &Set;
  const CountOptions &Opts;
  CountingMethod Kind = CountingMethod::Branches;
  /// Guards Binaries.
  std::mutex Lock = {};
};

/// One thread's counts, over all recordings.
class alignas(64) ThreadCounter {
public:
  explicit ThreadCounter(CountingSetup &Shared) : Shared(Shared) {}

  void beginRecording(const Recording &R, const AddressSpaces &Spaces) {
    Input = &R;
    Resolver.emplace(Spaces);
    PidIsAbsent = Spaces.lacksChosenPid();
  }
  void add(const Sample &S);

  uint64_t Used = 0;
  Tally<SampleLoss> Lost;
  /// Of the current recording.
  DenseMap<const ProcessEvent *, uint64_t> Elsewhere;
  std::map<std::string, uint64_t> ElsewhereByName;

  DenseMap<CodeID, uint64_t> Addresses;
  DenseMap<TraceKey, uint64_t, TraceKeyInfo> Traces;
  std::map<unsigned, StackUnwinder> Unwinders;

private:
  void addAddress(const Sample &S);
  void addBranches(const Sample &S);
  void addContexts(const Sample &S);
  void addElsewhere(uint64_t Address, uint64_t Count);
  CodeID resolveOffset(const Sample &S, size_t Frame, unsigned Binary);
  bool rejectStack(CodeID IP, uint64_t Count);
  StackUnwinder &unwinder(unsigned Binary);

  CountingSetup &Shared;
  const Recording *Input = nullptr;
  bool PidIsAbsent = false;
  std::optional<SampleResolver> Resolver;
  StringMap<BinarySet::Match> NamedFiles;
  SmallVector<std::pair<CodeID, CodeID>, 0> Branches;
  SmallVector<CodeID, 0> Stack;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_SAMPLES_THREADCOUNTER_H
