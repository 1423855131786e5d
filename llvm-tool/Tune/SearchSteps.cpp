//===- SearchSteps.cpp - What a search tries, and in what order -----------===//

#include "Tune/SearchSteps.h"
#include "Tune/Candidates.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::pgo;

static bool applies(const Choice &C, const Group &G, bool HasPlugin) {
  if (C.isForX86() && !Triple(sys::getProcessTriple()).isX86())
    return false;
  switch (C.Kind) {
  case Choice::Link:
    return G.Wanted.LTO != LTOKind::Off;
  case Choice::Plugin:
    return HasPlugin;
  case Choice::FullLTO:
    return G.Wanted.LTO == LTOKind::Thin && !G.Wanted.LTOIsChosen;
  default:
    return true;
  }
}

static Expected<bool> markUnpredictable(const Group &G, Variant &Candidate) {
  std::vector<std::string> &Positions = Candidate.Tuned.Unpredictable;
  if (Error E = predictBranches(G.with(Candidate)).moveInto(Positions))
    return E;
  // LLVM leaves the marked conditions alone, and the others are now known to be
  // easy to guess.
  const Choice *Branches = findChoice("fewer-cmovs");
  if (applies(*Branches, G, /*HasPlugin=*/true) &&
      !is_contained(Candidate.Tuned.Choices, Branches))
    Candidate.Tuned.Choices.push_back(Branches);
  return !Positions.empty();
}

std::vector<SearchStep> pgo::searchSteps(const Group &G, bool HasPlugin) {
  std::vector<SearchStep> Steps;
  auto AddChoices = [&](bool OnlyLinks) {
    for (const Choice &C : choices())
      if (C.onlyLinks() == OnlyLinks && applies(C, G, HasPlugin))
        Steps.push_back({C.Name.str(), [&C](Variant &Candidate) {
                           Candidate.Tuned.Choices.push_back(&C);
                           return true;
                         }});
  };
  auto AddMode = [&](Mode Method) {
    Steps.push_back({("mode " + nameOf(Method)).str(),
                     [Method](Variant &Candidate) {
                       Candidate.Method = Method;
                       return true;
                     },
                     /*Trains=*/true});
  };
  // To sample or to count matters more than any choice.
  AddMode(Mode::CSSPGO);
  AddChoices(/*OnlyLinks=*/true);
  AddMode(Mode::AutoFDO);
  if (HasPlugin)
    Steps.push_back(
        {"unpredictable",
         [&G](Variant &Candidate) { return markUnpredictable(G, Candidate); },
         /*Trains=*/true});
  AddChoices(/*OnlyLinks=*/false);
  AddMode(Mode::CS);
  return Steps;
}
