//===- NestedBuild.cpp - The project, built again with other flags --------===//

#include "Pipeline/NestedBuild.h"
#include "Driver/CounterRuntime.h"
#include "Driver/Toolchain.h"
#include "Pipeline/CacheForwarding.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "Support/Stamp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace llvm::pgo;

FlagOptions pgo::flagOptionsFor(const Manifest &M, Stage Step) {
  FlagOptions Opts;
  Opts.Method = M.Method;
  Opts.Step = Step;
  Opts.LTO = M.LTO;
  Opts.Tuned = M.Tuned;
  auto Has = [&](StringRef Type) {
    return any_of(M.Targets,
                  [&](const Manifest::Target &T) { return T.Type == Type; });
  };
  Opts.OnlyExecutables =
      Has("EXECUTABLE") && !Has("SHARED_LIBRARY") && !Has("MODULE_LIBRARY");
  return Opts;
}

// Every build needs the answer, and the compiler is slow to ask.
Expected<std::string> pgo::findPlugin(const Manifest &M) {
  auto StampFor = [&](StringRef Answer) {
    return Stamp(M.path("plugin.stamp"))
        .addAll(M.Compiler)
        .addStatus(M.Compiler[0])
        .addStatus(toolPath())
        .add(Answer);
  };
  for (const std::string &Answer : {Toolchain::pluginPath(), std::string()})
    if (StampFor(Answer).isCurrent())
      return Answer;
  Expected<std::string> Answer = Toolchain(M.Compiler).usablePlugin();
  if (Answer)
    if (Error E = StampFor(*Answer).save())
      return E;
  return Answer;
}

Expected<FlagOptions> pgo::flagOptionsFor(const Manifest &M, Stage Step,
                                          StringRef Profile) {
  FlagOptions Opts = flagOptionsFor(M, Step);
  Expected<std::string> Plugin = findPlugin(M);
  if (!Plugin)
    return Plugin.takeError();
  Opts.setInputs(Profile, *Plugin);
  return Opts;
}

static Error writeResponseFile(const std::string &Path,
                               ArrayRef<std::string> Words) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const std::string &Word : Words) {
    sys::printArg(OS, Word, /*Quote=*/true);
    OS << '\n';
  }
  return writeFileIfChanged(Path, Text);
}

Error pgo::writeResponseFiles(StringRef Directory, const BuildFlags &Flags) {
  for (StringRef Name : {"compile.rsp", "archive.rsp"}) {
    std::string Path = pathIn(Directory, Name);
    std::vector<std::string> Words = Flags.Compile;
    if (Name == "archive.rsp")
      append_range(Words, Flags.Archive);
    // No build tool looks inside a response file.
    Words.insert(Words.end(), {"-Xclang", "-fdepfile-entry=" + Path});
    if (Error E = writeResponseFile(Path, Words))
      return E;
  }
  return writeResponseFile(pathIn(Directory, "link.rsp"), Flags.Link);
}

static StringRef directoryFor(const Manifest &M, Stage Step) {
  // A search keeps a training build of each kind.
  return M.Tunes && isSampling(M.Method) && Step == Stage::Generate
             ? nameOf(M.Method)
             : nameOf(Step);
}

NestedBuild::NestedBuild(const Manifest &Outer, FlagOptions Flags,
                         StringRef Name)
    : Outer(Outer), Name(Name.empty() ? directoryFor(Outer, Flags.Step) : Name),
      Flags(std::move(Flags)) {}

std::string NestedBuild::path(const Twine &File) const {
  return Outer.path(Name + "/" + File);
}

Error NestedBuild::writeFlags() {
  if (Flags.counts()) {
    Flags.CounterRuntime = path("counters.o");
    std::string Counts =
        Flags.Step == Stage::Annotate ? "" : samplesDirectory();
    Stamp Compiled(path("counters.stamp"));
    Compiled.addAll(Outer.Compiler).add(Counts);
    for (const std::string &Source : counterRuntimeSources())
      Compiled.addContents(Source);
    if (!Compiled.isCurrent()) {
      if (Error E =
              buildCounterRuntime(Outer.Compiler, Flags.CounterRuntime, Counts))
        return E;
      if (Error E = Compiled.save())
        return E;
    }
  }
  // Here, all that links the group's libraries gets our link flags, so they
  // need no native code beside their bitcode.
  BuildFlags Words = flagsFor(Flags);
  if (Outer.ArchivesBitcode)
    Words.Archive.clear();
  return writeResponseFiles(sys::path::parent_path(path("manifest")), Words);
}

Error NestedBuild::runCMake(const Twine &What, std::vector<std::string> Args,
                            std::function<void(StringRef)> OnLine) {
  ProcessSpec Spec;
  Spec.Args = std::move(Args);
  Spec.Args.insert(Spec.Args.begin(), Outer.CMake);
  // The outer make's job server is not ours to use.
  Spec.Environment = {"MAKEFLAGS", "MFLAGS", "MAKELEVEL", "NINJA_STATUS"};
  append_range(Spec.Environment, Outer.ConfigureEnvironment);
  Spec.OnLine = std::move(OnLine);
  return runOrFail(Outer.Name + ": " + What + " the " + Name + " build", Spec,
                   "run that command to see all of its output; -DLLVM_PGO=OFF "
                   "builds without training");
}

/// Copies what CMake found out about the compilers, in CMakeFiles/<version>.
static Error copyCompilerInformation(StringRef From, StringRef To) {
  for (const std::string &Dir : listFiles(pathIn(From, "CMakeFiles"), "")) {
    if (!sys::fs::exists(pathIn(Dir, "CMakeSystem.cmake")))
      continue;
    std::string Copy = pathIn(To, "CMakeFiles/" + sys::path::filename(Dir));
    if (Error E = makeDirectory(Copy))
      return E;
    for (const std::string &File : listFiles(Dir, ".cmake"))
      if (auto EC =
              sys::fs::copy_file(File, pathIn(Copy, sys::path::filename(File))))
        return createFileError(File, EC);
  }
  return Error::success();
}

Error NestedBuild::configure() {
  std::string Build = path("build");
  std::vector<std::string> Overrides = Outer.NestedCache;
  Overrides.insert(Overrides.end(),
                   {"LLVM_PGO_EXECUTABLE=" + toolPath(),
                    "LLVM_PGO_NESTED_GROUP=" + Outer.Name,
                    "LLVM_PGO_NESTED_CONFIG=" + Outer.Config,
                    ("LLVM_PGO_NESTED_STAGE=" + nameOf(Flags.Step)).str(),
                    "FETCHCONTENT_BASE_DIR:PATH=" + Build + "/_deps"});
  // TRAIN_CACHE may change what a check would find.
  bool Customized = !Flags.isTimed() && !Outer.TrainCache.empty();
  if (Customized)
    append_range(Overrides, Outer.TrainCache);
  Expected<std::string> Cache =
      forwardCache(Outer, Build, Overrides, !Customized);
  if (!Cache)
    return Cache.takeError();

  Stamp Configured(path("configure.stamp"));
  if (Configured.add(*Cache).isCurrent() && sys::fs::exists(path("manifest")))
    return Error::success();
  Configured.invalidate();
  (void)sys::fs::remove(path("manifest"));
  Outer.announce("configuring the " + Name + " build");
  if (Error E = makeDirectory(Build))
    return E;
  if (Error E = Customized ? Error::success()
                           : copyCompilerInformation(Outer.BinaryDir, Build))
    return E;
  if (Error E = writeFileIfChanged(pathIn(Build, "CMakeCache.txt"), *Cache))
    return E;
  if (Error E = runCMake("configuring", {"-S", Outer.SourceDir, "-B", Build,
                                         "-G", Outer.Generator}))
    return E;
  if (!sys::fs::exists(path("manifest")))
    return makeFileError(Build,
                         "add_pgo_target(" + Outer.Name +
                             ") was not called in this build",
                         "check that TRAIN_CACHE does not turn it off");
  return Configured.save();
}

Expected<Manifest> NestedBuild::build() {
  // A code generator that links an instrumented library counts here too.
  if (Error E = makeDirectory(samplesDirectory()))
    return E;
  if (Error E = writeFlags())
    return E;
  if (Error E = configure())
    return E;

  std::vector<std::string> Args = {"--build",  path("build"),
                                   "--config", Outer.Config,
                                   "--target", "llvm-pgo-nested"};
  // A test may run anything.
  if (Outer.TrainsOnTests && Flags.Step != Stage::Annotate &&
      Flags.Step != Stage::Use)
    Args.emplace_back("all");
  if (!StringRef(Outer.Generator).starts_with("Ninja") &&
      !getenv("CMAKE_BUILD_PARALLEL_LEVEL"))
    Args.insert(
        Args.end(),
        {"--parallel", utostr(hardware_concurrency().compute_thread_count())});
  // A build with nothing to do stays silent, and a search speaks for its own.
  bool Announced = Flags.Step == Stage::Use, OnTerminal = errs().is_displayed();
  auto ShowProgress = [&](StringRef Line) {
    auto [Progress, Action] = Line.split("] ");
    if (!Progress.starts_with("[") ||
        !(Action.starts_with("Building") || Action.starts_with("Linking")))
      return;
    if (!std::exchange(Announced, true))
      Outer.announce("compiling the " + Name + " build");
    if (OnTerminal)
      errs() << Progress << "]\r";
  };
  if (Error E = runCMake("compiling", std::move(Args), ShowProgress))
    return E;
  return Manifest::read(path("manifest"));
}
