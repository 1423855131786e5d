//===- NestedBuild.cpp - The project, built again with other flags --------===//

#include "Pipeline/NestedBuild.h"
#include "Pipeline/CacheForwarding.h"
#include "Pipeline/Planning.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "Support/Stamp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace llvm::pgo;

NestedBuild::NestedBuild(const Manifest &Outer, Stage Step, StringRef Profile,
                         StringRef Name)
    : Outer(Outer), Name(Name.empty() ? directoryFor(Outer, Step) : Name),
      Step(Step), Profile(Profile) {}

std::string NestedBuild::path(const Twine &File) const {
  return Outer.path(Name + "/" + File);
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
                   "run that command to see all of its output; if only this "
                   "build fails, give add_pgo_target EXCLUDE with the target "
                   "that does (llvm-pgo build: --exclude)");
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
                    ("LLVM_PGO_NESTED_STAGE=" + nameOf(Step)).str(),
                    "FETCHCONTENT_BASE_DIR:PATH=" + Build + "/_deps"});
  // TRAIN_CACHE may change what a check would find.
  bool Customized = !isTimed(Step) && !Outer.TrainCache.empty();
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

Expected<bool> NestedBuild::compile() {
  std::vector<std::string> Args = {"--build",  path("build"),
                                   "--config", Outer.Config,
                                   "--target", "llvm-pgo-nested"};
  // A test may run anything.
  if (Outer.TrainsOnTests && Step != Stage::Annotate && Step != Stage::Use)
    Args.emplace_back("all");
  if (!StringRef(Outer.Generator).starts_with("Ninja") &&
      !getenv("CMAKE_BUILD_PARALLEL_LEVEL"))
    Args.insert(
        Args.end(),
        {"--parallel", utostr(hardware_concurrency().compute_thread_count())});
  // A build with nothing to do stays silent, and a search speaks for its own.
  bool Worked = false, OnTerminal = errs().is_displayed();
  auto ShowProgress = [&](StringRef Line) {
    // The optimized build knows nothing of a file that could not be trained.
    if (Step == Stage::Generate && Line.starts_with("llvm-pgo: warning: "))
      errs() << Line.rtrim(':') << '\n';
    auto [Progress, Action] = Line.split("] ");
    if (!Progress.starts_with("[") ||
        !(Action.starts_with("Building") || Action.starts_with("Linking")))
      return;
    if (!std::exchange(Worked, true) && Step != Stage::Use)
      Outer.announce("compiling the " + Name + " build");
    if (OnTerminal)
      errs() << Progress << "]\r";
  };
  if (Error E = runCMake("compiling", std::move(Args), ShowProgress))
    return E;
  return Worked;
}

Expected<Manifest> NestedBuild::build() {
  // A code generator that links an instrumented library counts here too.
  if (Error E = makeDirectory(samplesDirectory()))
    return E;
  if (Error E = writePlan(Outer, Outer.path(Name), Step, Profile))
    return E;
  if (Error E = configure())
    return E;
  // A build with nothing to do need not look for namesakes again.
  Stamp Separated(path("namesakes.stamp"));
  bool WasSeparated = Separated.isCurrent();
  Separated.invalidate();
  Expected<bool> Worked = compile();
  if (!Worked)
    return Worked.takeError();
  Expected<Manifest> Built = Manifest::read(path("manifest"));
  if (!Built || isTimed(Step) || readsProfile(Step))
    return Built;
  if (*Worked || !WasSeparated) {
    Expected<bool> Renamed = separateNamesakes(*Built, Outer.Method);
    if (Error E =
            Renamed && *Renamed ? compile().takeError() : Renamed.takeError())
      return E;
  }
  if (Error E = Separated.save())
    return E;
  return Built;
}
