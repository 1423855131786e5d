//===- BoltProfile.cpp - Branch counts in the form that BOLT reads --------===//
//
// BOLT calls this form pre-aggregated. Addresses are link-time ones in hex,
// with 0 for any outside the binary:
//
//   T <from> <to> <end> <count>          a branch, and the code up to the next
//   B <from> <to> <count> <mispredicted>   a branch alone
//
//===----------------------------------------------------------------------===//

#include "ProfileGen/BoltProfile.h"
#include "ProfileGen/Conversion.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"

using namespace llvm;
using namespace llvm::pgo;

static Error writeTraces(const AddressCounts &Counts, StringRef Path) {
  return writeFile(Path, [&](raw_ostream &OS) {
    auto WriteAddress = [&](uint64_t Address) {
      OS.write_hex(Address == ExternalAddress ? 0 : Address) << ' ';
    };
    for (const BranchTrace &Trace : Counts.Traces) {
      bool HasRange =
          Trace.To != ExternalAddress && Trace.End != ExternalAddress;
      OS << (HasRange ? "T " : "B ");
      WriteAddress(Trace.From);
      WriteAddress(Trace.To);
      if (HasRange)
        WriteAddress(Trace.End);
      OS << Trace.Count << (HasRange ? "\n" : " 0\n");
    }
    return Error::success();
  });
}

Expected<SampleAccount> pgo::convertForBolt(const BinaryOptions &Binary,
                                            CountOptions Counting,
                                            StringRef Output) {
  Expected<ProfiledBinaries> Binaries = openBinaries(Binary);
  if (!Binaries)
    return Binaries.takeError();
  Counting.UseStacks = false;
  Expected<SampleCounts> Counts = countSamples(*Binaries, Counting);
  if (!Counts)
    return Counts.takeError();
  if (Error E = Counts->checkBinariesMatch())
    return E;
  StringRef Recording = Counting.Recordings.front();
  if (Counts->AreEstimates)
    return makeFileError(
        Recording, "it has no branches, which BOLT needs to lay out code",
        "record with 'llvm-pgo record -b' or 'perf record -b'");
  if (Counts->Binaries.front().Traces.empty())
    Counts->Account.Unsampled.push_back(Binary.Path);
  else if (Error E = writeTraces(Counts->Binaries.front(), Output))
    return E;
  return std::move(Counts->Account);
}
