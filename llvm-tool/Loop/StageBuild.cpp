//===- StageBuild.cpp - The group, built for one stage --------------------===//

#include "Loop/StageBuild.h"
#include "Driver/Notes.h"
#include "Loop/Builder.h"
#include "Loop/Planning.h"
#include "Support/Files.h"
#include "Support/Stamp.h"

using namespace llvm;
using namespace llvm::pgo;

StageBuild::StageBuild(const Group &G, Stage Step, StringRef Name)
    : G(G), Step(Step),
      Directory(G.path(Name.empty() ? directoryFor(G, Step) : Name)) {}

std::string StageBuild::path(const Twine &File) const {
  return pathIn(Directory, File);
}

Expected<Product> StageBuild::built() const {
  return G.Builds->built(Directory);
}

Expected<Product> StageBuild::build(StringRef Profile) const {
  // A code generator that links an instrumented library counts here too.
  if (Error E = makeDirectory(samplesDirectory()))
    return E;
  if (Error E = writePlan(G, Directory, Step, Profile))
    return E;
  Expected<Product> Built = G.Builds->build(Step, Directory);
  if (!Built || isTimed(Step) || readsProfile(Step))
    return Built;

  // A build that has compiled nothing need not look for namesakes again.
  auto StampObjects = [&] {
    Stamp Result(path("namesakes.stamp"));
    Result.addStatus(trainingNotes(G));
    for (const std::string &Object : Built->Objects)
      Result.addStatus(Object);
    return Result;
  };
  if (StampObjects().isCurrent())
    return Built;
  Expected<bool> Renamed = separateNamesakes(*Built, G.Chosen.Method);
  if (!Renamed)
    return Renamed.takeError();
  if (*Renamed)
    Built = G.Builds->build(Step, Directory);
  if (!Built)
    return Built;
  // A builder may use the objects' places for its next stage.
  if (Step == Stage::Generate)
    if (Error E =
            Notes::saveList(trainingNotes(G), Notes::readEach(Built->Objects)))
      return E;
  if (Error E = StampObjects().save())
    return E;
  return Built;
}
