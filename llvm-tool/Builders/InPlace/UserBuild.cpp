//===- UserBuild.cpp - Running the project's own build command ------------===//

#include "Builders/InPlace/UserBuild.h"
#include "Builders/InPlace/Outdating.h"
#include "Builders/InPlace/Replay.h"
#include "Builders/InPlace/Shims.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

/// This file has the time at which the build command last succeeded.
static constexpr StringLiteral Built = "built";
static constexpr StringLiteral Arguments = "make-arguments";

std::vector<std::string> UserBuild::outdatedFiles(Treatments &T) {
  // What the build has left alone once, it has no rule for.
  std::optional<sys::TimePoint<>> LastBuild = modificationTime(G.path(Built));
  std::vector<std::string> Paths;
  for (const BuiltFile &File : Tree.files())
    if (File.Maker ? T.isOutdated(*File.Maker)
                   : !LastBuild || File.Modified > *LastBuild)
      Paths.push_back(File.Path);
  return Paths;
}

Expected<bool> UserBuild::isOutdated() {
  Expected<Treatments> T = Treatments::read(G.Directory, G.Directory);
  if (!T)
    return T.takeError();
  return !outdatedFiles(*T).empty();
}

std::vector<std::string> UserBuild::missingTargets(const Treatments &T) {
  std::vector<std::string> Names = T.Given.Targets;
  erase_if(Names, [&](StringRef Name) {
    if (Name.ends_with(".a"))
      return sys::fs::exists(pathIn(G.BinaryDir, Name));
    return any_of(Tree.links(), [&](const LiveLink &Link) {
      return T.isCalled(*Link.Step, Name);
    });
  });
  return Names;
}

/// Runs \p Build such that the shims compile and record.
Error UserBuild::inBuildPhase(function_ref<Error()> Build) {
  setenv(PhaseVariable, BuildPhase, /*overwrite=*/1);
  Error E = Build();
  setenv(PhaseVariable, TrainingPhase, /*overwrite=*/1);
  Tree.hasChanged();
  return E;
}

std::vector<std::string> UserBuild::makeArguments() const {
  std::vector<std::string> Words;
  consumeError(readRecords(G.path(Arguments),
                           [&](const Record &R) { Words = R.from(0); }));
  return Words;
}

Error UserBuild::runMake() {
  return inBuildPhase([&] { return Commands.make(makeArguments()); });
}

/// If \p More helps, later builds get it too.
Error UserBuild::retryWith(ArrayRef<std::string> More, const Twine &Why) {
  G.announce("building again with " + quoteCommand(More) + ", as " + Why);
  std::vector<std::string> Words = makeArguments();
  for (const std::string &Word : More)
    if (!is_contained(Words, Word))
      Words.push_back(Word);
  if (Error E = inBuildPhase([&] { return Commands.make(Words); }))
    return E;
  RecordWriter Out;
  Out.add("arguments") << Words;
  return Out.save(G.path(Arguments));
}

/// Tries what a Makefile may need, until it has built the targets through us.
Error UserBuild::runWithRemedies(const Treatments &T) {
  Error Result = runMake();
  if (Result && Commands.mayNeedConfiguring() && Tree.files().empty()) {
    consumeError(std::move(Result));
    G.announce("running the configure script, as make fails without it");
    leaveShims(G.Directory);
    Result = Commands.runConfigureScript(G.CompilerPaths);
    enterShims(G.Directory);
    if (!Result)
      Result = runMake();
  }
  if (!Commands.usesPlainMake())
    return Result;
  if (Result && !Commands.Opts.Jobs && !sys::fs::exists(G.path(Built))) {
    consumeError(std::move(Result));
    Result =
        retryWith({"-j1"}, "the Makefile may not be fit for parallel jobs");
  }
  if (Result)
    return Result;
  if (Tree.makers().empty() && !Tree.files().empty()) {
    Outdating Old;
    for (const BuiltFile &File : Tree.files())
      Old.add(File.Path);
    if (Error E = retryWith(
            {("CC=" + sys::path::filename(G.CompilerPaths[0])).str(),
             ("CXX=" + sys::path::filename(G.CompilerPaths[1])).str()},
            "the Makefile names its compiler by a path"))
      return E;
  }
  std::vector<std::string> Goals = missingTargets(T);
  return Goals.empty() ? Error::success()
                       : retryWith(Goals, "make alone does not build it");
}

/// These are the links that the build command does not reach, as those of
/// tests or of a bundled library behind a stamp file.
Error UserBuild::replaceOutdatedLinks() {
  Expected<Treatments> T = Treatments::read(G.Directory, G.Directory);
  if (!T)
    return T.takeError();
  for (const LiveLink &Link : Tree.links()) {
    if (!T->isOutdated(*Link.Step) || !T->isChosen(*Link.Step))
      continue;
    if (Error E = makeVariants(*T, Link.Step, /*Jobs=*/1))
      return E;
    BuildStep Step = *Link.Step;
    if (!sys::fs::exists(variantOf(*T, Step)) ||
        Link.Places.front() != Step.output())
      continue;
    std::string Old = hashFile(Step.output());
    for (const std::string &Place : Link.Places)
      if (hashFile(Place) == Old)
        if (Error E = copyProgram(variantOf(*T, Step), Place))
          return E;
    Step.Treatment = T->of(Step);
    Step.IsPlain = Step.Treatment.empty();
    if (Error E = Tree.Steps.add(Step))
      return E;
    Tree.hasChanged();
  }
  return Error::success();
}

Error UserBuild::update() {
  Expected<Treatments> T = Treatments::read(G.Directory, G.Directory);
  if (!T)
    return T.takeError();
  {
    Outdating Old;
    for (const std::string &Path : outdatedFiles(*T))
      Old.add(Path);
    if (Error E = runWithRemedies(*T))
      return E;
  }
  if (Error E = replaceOutdatedLinks())
    return E;
  if (Tree.makers().empty())
    return makeFileError(
        G.BinaryDir, "the build has compiled nothing through us",
        "it must find its compiler by name in PATH, as with CC=" +
            sys::path::filename(G.CompilerPaths[0]) +
            "; if it thinks that all is up to date, clean it first");
  if (std::vector<std::string> Names = missingTargets(*T); !Names.empty())
    return makeError(
        "the build has made no program or library '" + Names.front() + "'",
        "name its file, by itself or by its path in " + G.BinaryDir);
  removeVariants(G.Directory, Tree.Steps.prune(Tree.makers()));
  return writeFile(G.path(Built),
                   [](raw_ostream &) { return Error::success(); });
}

Error UserBuild::buildMore(const ProcessSpec &Command) {
  return inBuildPhase([&] {
    return runOrFail(G.Name + ": training", Command,
                     "training must exit with status 0");
  });
}

Expected<std::string> UserBuild::findAlwaysLinked() {
  if (!Commands.usesPlainMake())
    return "";
  sys::TimePoint<> Start = std::chrono::system_clock::now();
  if (Error E = runMake())
    return E;
  for (const LiveLink &Link : Tree.links())
    if (Link.Step->Started > Start && !Link.Step->IsPlain)
      return Link.Step->output();
  return "";
}
