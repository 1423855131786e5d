//===- InPlaceBuilder.cpp - Stages of a project built in place ------------===//

#include "Builders/InPlace/InPlaceBuilder.h"
#include "Builders/InPlace/Focusing.h"
#include "Builders/InPlace/Outdating.h"
#include "Builders/InPlace/Replay.h"
#include "Driver/ObjectFiles.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

InPlaceBuilder::InPlaceBuilder(Project Commands, Workloads Runs,
                               std::string Retraining)
    : Commands(std::move(Commands)), Runs(std::move(Runs)),
      Retraining(std::move(Retraining)),
      Tree(this->Commands.BinaryDir, this->Commands.StateDirectory) {
  G.Directory = this->Commands.StateDirectory;
  G.SourceDir = realPath(this->Commands.Opts.SourceDir);
  G.BinaryDir = this->Commands.BinaryDir;
  G.Builds = this;
}

std::vector<const BuildStep *>
InPlaceBuilder::compilesOf(ArrayRef<LiveLink> Links) {
  return Tree.compilesOf(map_to_vector(Links, std::mem_fn(&LiveLink::Step)));
}

std::vector<LiveLink> InPlaceBuilder::linksToTrain(const Treatments &T) {
  std::vector<LiveLink> Used;
  copy_if(Tree.links(), std::back_inserter(Used), [&](const LiveLink &Link) {
    return !T.Sampled.UnusedLinks.count(Link.Step->output()) ||
           T.isTarget(*Link.Step);
  });
  return Used;
}

Error InPlaceBuilder::focusOn(const StringSet<> &Loaded,
                              const StringMap<double> &Samples) {
  Focus Result;
  std::vector<LiveLink> Used, Stripped;
  for (const LiveLink &Link : Tree.links()) {
    auto Place = find_if(Link.Places, [&](const std::string &Path) {
      return Loaded.contains(Path);
    });
    if (Place == Link.Places.end()) {
      Result.UnusedLinks.insert(Link.Step->output());
      continue;
    }
    Used.push_back(Link);
    auto File = expectedToOptional(readFile(*Place));
    if (File && sectionOf(**File, ".symtab").empty())
      Stripped.push_back(Link);
  }
  if (Used.empty())
    return Focus().save(G.Directory);
  Result.ColdCompiles = findColdCompiles(Tree.Steps, compilesOf(Used), Samples);
  for (const BuildStep *Step : compilesOf(Stripped))
    Result.ColdCompiles.erase(Step->id());
  return Result.save(G.Directory);
}

Error InPlaceBuilder::forEachBoltInput(
    function_ref<Error(const Artifact &, StringRef)> Rewrite) {
  Expected<Treatments> T = treatments(G.Directory);
  if (!T)
    return T.takeError();
  for (const LiveLink &Link : Tree.links().vec()) {
    BuildStep Step = *Link.Step;
    if (!T->getsBolt(Step) || T->stampBolt(Step).isCurrent())
      continue;
    Artifact Output = describe(*T, Link).Targets.front();
    Output.File = T->afterBolt(Step);
    if (Error E = makeDirectory(sys::path::parent_path(Output.File)))
      return E;
    if (Error E = Rewrite(Output, T->beforeBolt(Step)))
      return E;
    if (Error E = T->stampBolt(Step).save())
      return E;
  }
  return Error::success();
}

/// Finds the program of \p W, which may be given by its name alone, or as if
/// the command ran in the build's directory.
Workload InPlaceBuilder::locate(Workload W) {
  std::string &Program = W.Command.Args.front();
  if (StringRef(Program).contains('/')) {
    if (!sys::fs::exists(Program) &&
        sys::fs::exists(pathIn(G.BinaryDir, Program)))
      W.Command.Directory = G.BinaryDir;
    return W;
  }
  for (const LiveLink &Link : Tree.links()) {
    if (Link.Step->isSharedLibrary())
      continue;
    for (const std::string &Place : Link.Places) {
      if (sys::path::filename(Place) != Program)
        continue;
      std::string Wrapper = libtoolFileFor(Place);
      Program = Wrapper.empty() ? Place : Wrapper;
      return W;
    }
  }
  return W;
}

Product InPlaceBuilder::describe(const Treatments &T, ArrayRef<LiveLink> Of) {
  Product Result;
  Result.Name = G.Name;
  Result.Directory = T.P.Directory;
  for (const LiveLink &Link : Of) {
    Artifact Target = {T.nameOf(*Link.Step),
                       Link.Step->isSharedLibrary() ? Artifact::SharedLibrary
                                                    : Artifact::Executable,
                       Link.Places.front(),
                       {}};
    if (!T.ships()) {
      Target.File = variantOf(T, *Link.Step);
      Target.Places = Link.Places;
    }
    if (sys::fs::exists(Target.File))
      Result.Targets.insert(T.isTarget(*Link.Step) ? Result.Targets.begin()
                                                   : Result.Targets.end(),
                            std::move(Target));
  }
  Result.Runs = Runs;
  for (Workload &W : Result.Runs.Training)
    W = locate(W);
  if (Runs.Benchmark)
    Result.Runs.Benchmark = locate(*Runs.Benchmark);
  return Result;
}

Expected<Product> InPlaceBuilder::shipped() {
  Expected<Treatments> T = treatments(G.Directory);
  if (!T)
    return T.takeError();
  Product Result = describe(*T, Tree.links());
  for (const BuildStep *Step : Tree.compilesOf(Tree.makers()))
    Result.Objects.push_back(T->isOutdated(*Step) &&
                                     sys::fs::exists(variantOf(*T, *Step))
                                 ? variantOf(*T, *Step)
                                 : Tree.Steps.copyOfObject(*Step));
  return Result;
}

Expected<Product> InPlaceBuilder::built(StringRef Directory) {
  Expected<Treatments> T = treatments(Directory);
  if (!T)
    return T.takeError();
  std::vector<LiveLink> Used = linksToTrain(*T);
  Product Result = describe(*T, Used);
  if (Result.Targets.empty())
    return makeError(G.Name + ": no program could be built for training",
                     Used.empty()
                         ? "training needs a program that the build links: add "
                           "the command that links one to --make"
                         : "the cause is in the output above");
  for (const BuildStep *Step : compilesOf(Used))
    if (!T->of(*Step).empty() && sys::fs::exists(variantOf(*T, *Step)))
      Result.Objects.push_back(variantOf(*T, *Step));
  return Result;
}

Expected<Product> InPlaceBuilder::build(Stage Step, StringRef Directory) {
  if (Step == Stage::Generate && BeforeTrainingBuild)
    if (Error E = std::exchange(BeforeTrainingBuild, nullptr)())
      return E;
  Expected<Treatments> T = treatments(Directory);
  if (!T)
    return T.takeError();
  std::vector<LiveLink> Used = linksToTrain(*T);
  std::vector<const BuildStep *> Compiles = compilesOf(Used), Wanted;
  bool Worked = false;
  auto Compile = [&] {
    Wanted.clear();
    copy_if(Compiles, std::back_inserter(Wanted),
            [&](const BuildStep *Step) { return T->isOutdated(*Step); });
    return makeVariants(*T, Wanted, Commands.jobs(), [&](size_t Count) {
      // A search speaks for its own builds.
      Worked = true;
      if (Step != Stage::Use)
        G.announce("compiling the " + sys::path::filename(Directory) +
                   " build: " + Twine(Count) + " of " + Twine(Compiles.size()) +
                   " files");
    });
  };
  if (Error E = Compile())
    return E;
  if (Worked && Step == Stage::Generate && warmFilesWithCopies(*T, Compiles)) {
    if (Error E = T->Sampled.save(G.Directory))
      return E;
    if (Error E = Compile())
      return E;
  }

  Wanted.clear();
  for (const LiveLink &Link : Used)
    Wanted.push_back(Link.Step);
  if (Error E = makeVariants(*T, Wanted, Commands.jobs()))
    return E;
  return built(Directory);
}

std::string InPlaceBuilder::description() const {
  std::string Text = join(G.Compiler, " ") + utostr(G.HasLinkerScript);
  if (auto Given = expectedToOptional(Settings::read(G.Directory)))
    Text += join(Given->Excluded, " ");
  return Text;
}

std::vector<std::string> InPlaceBuilder::roots(StringRef) const {
  // A compiler goes by $PWD, which may lead through a symbolic link.
  return {G.SourceDir, G.BinaryDir, Commands.Opts.SourceDir};
}
