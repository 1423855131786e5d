//===- InPlaceBuilder.cpp - A project, built by its own commands ----------===//

#include "Builders/InPlace/InPlaceBuilder.h"
#include "Builders/InPlace/Focusing.h"
#include "Builders/InPlace/Replay.h"
#include "Builders/InPlace/Shims.h"
#include "Driver/ObjectFiles.h"
#include "Driver/Options.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

InPlaceBuilder::InPlaceBuilder(Project Commands, Workloads Runs,
                               std::string Retraining)
    : Commands(std::move(Commands)), Runs(std::move(Runs)),
      Retraining(std::move(Retraining)), Steps(this->Commands.StateDirectory) {
  G.Directory = this->Commands.StateDirectory;
  G.SourceDir = this->Commands.Opts.SourceDir;
  G.BinaryDir = this->Commands.BinaryDir;
  G.Builds = this;
}

void InPlaceBuilder::survey() {
  if (std::exchange(IsSurveyed, true))
    return;
  Steps.forget();
  Files = findBuiltFiles(G.BinaryDir, G.Directory, Steps);
  MapVector<const BuildStep *, std::vector<std::string>> Places;
  for (const BuiltFile &File : Files)
    if (File.Maker && File.Maker->Kind == BuildStep::Link)
      Places[File.Maker].push_back(File.Path);
  Links.clear();
  for (auto &[Step, Paths] : Places) {
    // A link's own output comes before its copies.
    stable_sort(Paths, [Output = Step->output()](auto &A, auto &B) {
      return A == Output && B != Output;
    });
    Links.push_back({Step, std::move(Paths)});
    LinkOptions Options(Step->Command.Args);
    G.HasLinkerScript |= any_of(Options.Words, [](const LinkWord &Word) {
      StringRef Text = Word.Text;
      return Text.starts_with("-T") || Text.starts_with("--script") ||
             (Word.IsInput &&
              (Text.ends_with(".ld") || Text.ends_with(".lds")));
    });
  }
}

std::vector<std::string> InPlaceBuilder::builtFiles() {
  survey();
  IsSurveyed = false;
  std::vector<std::string> Paths;
  for (const BuiltFile &File : Files)
    Paths.push_back(File.Path);
  return Paths;
}

std::vector<const BuildStep *>
InPlaceBuilder::compilesOf(ArrayRef<LiveLink> Of) {
  std::map<std::string, const BuildStep *> Compiles;
  for (const LiveLink &Link : Of)
    Steps.addCompiles(*Link.Step, Compiles);
  auto All = make_second_range(Compiles);
  return {All.begin(), All.end()};
}

std::vector<InPlaceBuilder::LiveLink>
InPlaceBuilder::linksToTrain(const Treatments &T) const {
  std::vector<LiveLink> Used;
  copy_if(Links, std::back_inserter(Used), [&](const LiveLink &Link) {
    return !T.Sampled.UnusedLinks.count(Link.Step->output()) ||
           T.isTarget(*Link.Step);
  });
  return Used;
}

bool InPlaceBuilder::hasLink(const Treatments &T, StringRef Name) const {
  return any_of(
      Links, [&](const LiveLink &Link) { return T.isCalled(*Link.Step, Name); });
}

std::vector<std::string> InPlaceBuilder::outdatedFiles(Treatments &T) {
  survey();
  // What the build has left alone once, it has no rule for.
  std::optional<sys::TimePoint<>> LastBuild = modificationTime(G.path("built"));
  std::vector<std::string> Paths;
  for (const BuiltFile &File : Files)
    if (File.Maker ? T.isOutdated(*File.Maker)
                   : !LastBuild || File.Modified > *LastBuild)
      Paths.push_back(File.Path);
  return Paths;
}

Expected<bool> InPlaceBuilder::isOutdated() {
  Expected<Treatments> T = treatments(G.Directory);
  if (!T)
    return T.takeError();
  return !outdatedFiles(*T).empty();
}

/// Runs \p Build such that the shims compile and record.
static Error inBuildPhase(function_ref<Error()> Build) {
  setenv(PhaseVariable.data(), BuildPhase.data(), /*overwrite=*/1);
  scope_exit Restore(
      [] { setenv(PhaseVariable.data(), TrainingPhase.data(), 1); });
  return Build();
}

Error InPlaceBuilder::runMake() {
  IsSurveyed = false;
  std::vector<std::string> Arguments;
  consumeError(readRecords(G.path("make-arguments"),
                           [&](const Record &R) { Arguments = R.from(0); }));
  return inBuildPhase([&] { return Commands.make(Arguments); });
}

/// Tries what a Makefile may need, until it has built the targets through us.
Error InPlaceBuilder::runFirstMake(const Treatments &T) {
  Error Result = runMake();
  auto HasBuiltNothing = [&] {
    survey();
    return none_of(Files, [](const BuiltFile &File) { return File.Maker; });
  };
  if (Result && Commands.mayNeedConfiguring() && HasBuiltNothing() &&
      Files.empty()) {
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

  std::vector<std::string> Arguments;
  consumeError(readRecords(G.path("make-arguments"),
                           [&](const Record &R) { Arguments = R.from(0); }));
  auto Retry = [&](const Twine &Why, ArrayRef<std::string> More) -> Error {
    G.announce("building again with " + quoteCommand(More) + ", as " + Why);
    append_range(Arguments, More);
    RecordWriter Out;
    Out.add("arguments") << Arguments;
    if (Error E = Out.save(G.path("make-arguments")))
      return E;
    Error E = runMake();
    if (E)
      std::ignore = sys::fs::remove(G.path("make-arguments"));
    return E;
  };
  if (Result && !Commands.Opts.Jobs && !is_contained(Arguments, "-j1") &&
      !sys::fs::exists(G.path("built"))) {
    consumeError(std::move(Result));
    Result = Retry("the Makefile may not be fit for parallel jobs", {"-j1"});
  }
  if (Result)
    return Result;
  if (HasBuiltNothing()) {
    Outdating Old;
    for (const BuiltFile &File : Files)
      Old.add(File.Path);
    if (Error E =
            Retry("the Makefile names its compiler by a path",
                  {("CC=" + sys::path::filename(G.CompilerPaths[0])).str(),
                   ("CXX=" + sys::path::filename(G.CompilerPaths[1])).str()}))
      return E;
  }
  survey();
  std::vector<std::string> Goals;
  for (const std::string &Name : T.Given.Targets)
    if (!is_contained(Arguments, Name) && !hasLink(T, Name))
      Goals.push_back(Name);
  return Goals.empty() ? Error::success()
                       : Retry("make alone does not link it", Goals);
}

/// These are the links that the build command does not reach, as those of
/// tests or of a bundled library behind a stamp file.
Error InPlaceBuilder::replaceOutdatedLinks() {
  Expected<Treatments> T = treatments(G.Directory);
  if (!T)
    return T.takeError();
  survey();
  for (const LiveLink &Link : Links) {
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
    if (Error E = Steps.add(Step))
      return E;
    IsSurveyed = false;
  }
  return Error::success();
}

Error InPlaceBuilder::update() {
  Expected<Treatments> T = treatments(G.Directory);
  if (!T)
    return T.takeError();
  {
    Outdating Old;
    for (const std::string &Path : outdatedFiles(*T))
      Old.add(Path);
    if (Error E = runFirstMake(*T))
      return E;
  }
  IsSurveyed = false;
  if (Error E = replaceOutdatedLinks())
    return E;
  survey();
  if (Links.empty())
    return makeFileError(
        G.BinaryDir, "the build has linked nothing that it compiled through us",
        "it must find its compiler by name in PATH, as with CC=" +
            sys::path::filename(G.CompilerPaths[0]) +
            "; if it thinks that all is up to date, clean it first");
  for (const std::string &Name : T->Given.Targets)
    if (!hasLink(*T, Name))
      return makeError("the build has linked no program or shared library '" + Name + "'",
                       "name a file that it links, such as " + T->nameOf(*Links.front().Step));
  return writeFile(G.path("built"),
                   [](raw_ostream &) { return Error::success(); });
}

Error InPlaceBuilder::buildMore(const ProcessSpec &Command) {
  IsSurveyed = false;
  return inBuildPhase([&] {
    return runOrFail(G.Name + ": training", Command,
                     "training must exit with status 0");
  });
}

Expected<std::string> InPlaceBuilder::findAlwaysLinked() {
  if (!Commands.usesPlainMake())
    return "";
  sys::TimePoint<> Start = std::chrono::system_clock::now();
  if (Error E = runMake())
    return E;
  survey();
  for (const LiveLink &Link : Links)
    if (Link.Step->Started > Start && !Link.Step->IsPlain)
      return Link.Step->output();
  return "";
}

Error InPlaceBuilder::focusOn(const StringSet<> &Loaded,
                              const StringMap<double> &Samples) {
  survey();
  Focus Result;
  std::vector<LiveLink> Used, Stripped;
  for (const LiveLink &Link : Links) {
    auto Place = find_if(Link.Places, [&](const std::string &Path) {
      SmallString<128> Real;
      return !sys::fs::real_path(Path, Real) && Loaded.contains(Real);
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
  Result.ColdCompiles = findColdCompiles(Steps, compilesOf(Used), Samples);
  for (const BuildStep *Step : compilesOf(Stripped))
    Result.ColdCompiles.erase(Step->id());
  return Result.save(G.Directory);
}

Error InPlaceBuilder::forEachBoltInput(
    function_ref<Error(const Artifact &, StringRef)> Rewrite) {
  Expected<Treatments> T = treatments(G.Directory);
  if (!T)
    return T.takeError();
  survey();
  for (const LiveLink &Link : std::vector(Links)) {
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
Workload InPlaceBuilder::locate(Workload W) const {
  std::string &Program = W.Command.Args.front();
  if (StringRef(Program).contains('/')) {
    if (!sys::fs::exists(Program) &&
        sys::fs::exists(pathIn(G.BinaryDir, Program)))
      W.Command.Directory = G.BinaryDir;
    return W;
  }
  for (const LiveLink &Link : Links) {
    if (Link.Step->isSharedLibrary())
      continue;
    for (const std::string &Place : Link.Places) {
      if (sys::path::filename(Place) != Program)
        continue;
      std::string Wrapper = libtoolFileFor(Place);
      W.Kind = Workload::Program;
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
  survey();
  Product Result = describe(*T, Links);
  for (const BuildStep *Step : compilesOf(Links))
    Result.Objects.push_back(T->isOutdated(*Step) &&
                                     sys::fs::exists(variantOf(*T, *Step))
                                 ? variantOf(*T, *Step)
                                 : Steps.copyOfObject(*Step));
  return Result;
}

Expected<Product> InPlaceBuilder::built(StringRef Directory) {
  Expected<Treatments> T = treatments(Directory);
  if (!T)
    return T.takeError();
  survey();
  std::vector<LiveLink> Used = linksToTrain(*T);
  Product Result = describe(*T, Used);
  if (Result.Targets.empty())
    return makeError(G.Name + ": no program could be built for training",
                     "the cause is in the output above");
  for (const BuildStep *Step : compilesOf(Used))
    if (!T->of(*Step).empty() && sys::fs::exists(variantOf(*T, *Step)))
      Result.Objects.push_back(variantOf(*T, *Step));
  return Result;
}

Expected<Product> InPlaceBuilder::build(const Group &, Stage Step,
                                        StringRef Directory) {
  if (Step == Stage::Generate && BeforeTrainingBuild)
    if (Error E = std::exchange(BeforeTrainingBuild, nullptr)())
      return E;
  Expected<Treatments> T = treatments(Directory);
  if (!T)
    return T.takeError();
  survey();
  std::vector<LiveLink> Used = linksToTrain(*T);
  std::vector<const BuildStep *> Compiles = compilesOf(Used), Wanted;
  bool Worked = false;
  auto Compile = [&] {
    Wanted.clear();
    copy_if(Compiles, std::back_inserter(Wanted),
            [&](const BuildStep *Step) { return T->isOutdated(*Step); });
    return makeVariants(*T, Wanted, Commands.jobs(), [&] {
      // A search speaks for its own builds.
      if (!std::exchange(Worked, true) && Step != Stage::Use)
        G.announce("compiling the " + sys::path::filename(Directory) +
                   " build: " + Twine(Wanted.size()) + " of " +
                   Twine(Compiles.size()) + " files");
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

std::vector<std::string> InPlaceBuilder::roots(const Group &, StringRef) const {
  return {G.SourceDir, G.BinaryDir};
}
