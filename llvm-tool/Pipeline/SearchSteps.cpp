//===- SearchSteps.cpp - What a search tries, and in what order -----------===//

#include "Pipeline/SearchSteps.h"
#include "Pipeline/Candidates.h"

using namespace llvm;
using namespace llvm::pgo;

static bool applies(const Choice &C, const Manifest &M, bool HasPlugin) {
  switch (C.Kind) {
  case Choice::Link:
    return M.LTO != LTOKind::Off;
  case Choice::Plugin:
    return HasPlugin;
  case Choice::FullLTO:
    return M.LTO == LTOKind::Thin && !M.LTOIsChosen;
  default:
    return true;
  }
}

static Expected<bool> markUnpredictable(Manifest &Candidate) {
  std::vector<std::string> &Positions = Candidate.Tuned.Unpredictable;
  if (Error E = predictBranches(Candidate).moveInto(Positions))
    return E;
  return !Positions.empty();
}

std::vector<SearchStep> pgo::searchSteps(const Manifest &M, bool HasPlugin) {
  std::vector<SearchStep> Steps;
  auto AddChoices = [&](bool OnlyLinks) {
    for (const Choice &C : choices())
      if (C.onlyLinks() == OnlyLinks && applies(C, M, HasPlugin))
        Steps.push_back({C.Name.str(), [&C](Manifest &Candidate) {
                           Candidate.Tuned.Choices.push_back(&C);
                           return true;
                         }});
  };
  auto AddMode = [&](Mode Method) {
    Steps.push_back({("mode " + nameOf(Method)).str(),
                     [Method](Manifest &Candidate) {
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
    Steps.push_back({"unpredictable", markUnpredictable, /*Trains=*/true});
  AddChoices(/*OnlyLinks=*/false);
  AddMode(Mode::CS);
  return Steps;
}
