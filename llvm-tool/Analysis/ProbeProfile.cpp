//===- ProbeProfile.cpp - A sample profile laid over a binary's probes ----===//

#include "Analysis/ProbeProfile.h"
#include "ProfileData/ProfileFiles.h"
#include "Support/Diagnostics.h"
#include "llvm/ProfileData/SampleProfReader.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

ProbeProfile::ProbeProfile(const PseudoProbes &Probes) : Probes(&Probes) {
  // The decoder stores callers before their callees.
  for (const MCDecodedPseudoProbeInlineTree &Node : Probes.getInlineTreeVec()) {
    const auto *Caller = PseudoProbes::callerOf(Node);
    std::tuple Key(Caller ? copyOf(*Caller) : NoCopy,
                   Caller ? std::get<1>(Node.getInlineSite()) : 0, Node.Guid);
    CopyOfNode.push_back(
        Copies.try_emplace(Key, Copies.size() + 1).first->second);
  }
}

ProbeProfile::CopyID ProbeProfile::enter(CopyID Caller, uint32_t Call,
                                         uint64_t Callee) const {
  CopyID Inlined = Copies.lookup({Caller, Call, Callee});
  return Inlined ? Inlined : Copies.lookup({NoCopy, 0, Callee});
}

ProbeProfile::CopyID ProbeProfile::follow(const SampleContext &Context) const {
  if (!Context.hasContext())
    return enter(NoCopy, 0, Context.getFunction().getHashCode());
  CopyID Copy = NoCopy;
  uint32_t Call = 0;
  for (const SampleContextFrame &Frame : Context.getContextFrames()) {
    Copy = enter(Copy, Call, Frame.Func.getHashCode());
    Call = Frame.Location.LineOffset;
  }
  return Copy;
}

void ProbeProfile::add(const FunctionSamples &Samples, CopyID Copy) {
  uint64_t GUID = Samples.getGUID();
  const GUIDProbeFunctionMap &Functions = Probes->getGUID2FuncDescMap();
  auto Function = partition_point(
      Functions, [&](const auto &F) { return F.FuncGUID < GUID; });
  bool Known = Function != Functions.end() && Function->FuncGUID == GUID;
  bool Changed = Known && Function->FuncHash != Samples.getFunctionHash();
  if (Changed)
    Mismatches[GUID].Checksum = Samples.getFunctionHash();
  for (const auto &[At, Probe] : Samples.getBodySamples()) {
    uint64_t &Sum = Changed ? Mismatches[GUID].Samples
                            : Counts[{Copy, At.LineOffset, At.Discriminator}];
    Sum = SaturatingAdd(Sum, Probe.getSamples());
  }
  for (const auto &[At, Callees] : Samples.getCallsiteSamples())
    for (const auto &[Name, Callee] : Callees)
      add(Callee, enter(Copy, At.LineOffset, Name.getHashCode()));
}

Expected<ProbeProfile> ProbeProfile::read(StringRef Path,
                                          const PseudoProbes &Probes) {
  Expected<SampleProfileFile> File = SampleProfileFile::read(Path);
  if (!File)
    return File.takeError();
  if (!(*File)->profileIsProbeBased())
    return makeFileError(Path, "it counts " + File->kind() + ", not probes",
                         "convert a recording of a binary that has probes");
  ProbeProfile Result(Probes);
  for (const FunctionSamples &Samples :
       make_second_range((*File)->getProfiles()))
    Result.add(Samples, Result.follow(Samples.getContext()));
  return Result;
}

std::optional<uint64_t>
ProbeProfile::countOf(const MCDecodedPseudoProbe &Probe) const {
  auto It = Counts.find({copyOf(*Probe.getInlineTreeNode()), Probe.getIndex(),
                         Probe.getDiscriminator()});
  return It == Counts.end() ? std::nullopt : std::optional(It->second);
}
