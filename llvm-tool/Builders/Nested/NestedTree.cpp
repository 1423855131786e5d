//===- NestedTree.cpp - One CMake build in a mirror of the sources --------===//

#include "Builders/Nested/NestedTree.h"
#include "Builders/Nested/CacheForwarding.h"
#include "Builders/Nested/ConfigureTrace.h"
#include "Builders/Nested/Destinations.h"
#include "Builders/Nested/Environment.h"
#include "Builders/Nested/FileCopy.h"
#include "Builders/Nested/Watch.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "Support/Stamp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"
#include <fcntl.h>
#include <sys/stat.h>

using namespace llvm;
using namespace llvm::pgo;

NestedTree::NestedTree(const Manifest &Outer, Stage Step, StringRef Directory)
    : Outer(Outer), G(Outer.Declared), Step(Step), Directory(Directory),
      Sources(Directory, G.SourceDir, G.BinaryDir),
      Build(Sources.copyOf(G.BinaryDir)) {}

std::string NestedTree::path(const Twine &File) const {
  return pathIn(Directory, File);
}

/// A file that CMake writes whenever it has configured the build \p Directory.
static std::string configuredSign(StringRef Directory) {
  return pathIn(Directory, "CMakeFiles/cmake.check_cache");
}

static std::pair<int64_t, uint32_t> birthOf(const std::string &Path) {
  struct statx Status = {};
  statx(AT_FDCWD, Path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BTIME | STATX_MTIME,
        &Status);
  statx_timestamp Time =
      Status.stx_mask & STATX_BTIME ? Status.stx_btime : Status.stx_mtime;
  return {Time.tv_sec, Time.tv_nsec};
}

void NestedTree::addPackages() {
  // What was there before CMake first ran is a package manager's.
  auto Start = birthOf(pathIn(G.BinaryDir, "CMakeFiles"));
  for (const std::string &Path : listFiles(G.BinaryDir, ""))
    if (birthOf(Path) <= Start && !Mirror::isLeftOut(Path) &&
        !StringRef(Path).ends_with("/.cmake"))
      Sources.addRoot(Path);
  for (const std::string &Path : Outer.CMake.Fetched)
    Sources.addRoot(Path);
  for (const std::string &Downloads : Outer.CMake.DownloadDirectories)
    for (const std::string &Path : listFiles(Downloads, ""))
      if (sys::fs::is_regular_file(Path))
        Sources.addRoot(Path);
}

Expected<bool> NestedTree::updateMirror() {
  std::optional<sys::TimePoint<>> LastBuild = modificationTime(path("watch"));
  removeAll(path("watch"));
  return Sources.update(LastBuild.value_or(sys::TimePoint<>::max()));
}

Error NestedTree::runCMake(const Twine &What, ProcessSpec Spec) {
  Spec.Args.insert(Spec.Args.begin(), Outer.CMake.Program);
  // The outer make's job server is not ours to use.
  append_values(Spec.Environment, "MAKEFLAGS", "MFLAGS", "MAKELEVEL",
                "NINJA_STATUS", "GIT_CEILING_DIRECTORIES=" + Directory);
  Mentioned.clear();
  Spec.OnLine = [&, OnLine = std::move(Spec.OnLine)](StringRef Line) {
    findPathsInMessage(Line, Sources.prefix(), [&](StringRef Path) {
      Mentioned.push_back(Sources.originalOf(Path));
    });
    if (OnLine)
      OnLine(Line);
  };
  Expected<ProcessResult> Result = runProcess(Spec);
  if (!Result || Result->succeeded())
    return Result.takeError();
  Result->Tail = Sources.withRealPaths(Result->Tail);
  return makeProcessError(
      G.Name + ": " + What + " the " + sys::path::filename(Directory) +
          " build",
      Spec, *Result,
      "run that command to see all of its output; if only this build fails, "
      "give add_pgo_target EXCLUDE with the target that does (llvm-pgo build: "
      "--exclude), or DEPENDS with a file that it misses");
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
      if (Error E = copyFile(File, pathIn(Copy, sys::path::filename(File))))
        return E;
  }
  return Error::success();
}

Error NestedTree::runConfigure(StringRef Cache, bool SharesChecks,
                               bool IsFresh) {
  removeAll(path("manifest"));
  if (IsFresh) {
    if (SharesChecks)
      if (Error E = copyCompilerInformation(G.BinaryDir, Build))
        return E;
    if (Error E = writeFileIfChanged(pathIn(Build, "CMakeCache.txt"), Cache))
      return E;
  }
  if (Error E = makeLink(Build.substr(Directory.size() + 1), path("build")))
    return E;
  ProcessSpec Spec;
  Spec.Args = {"-S", Sources.copyOf(G.SourceDir), "-B", Build,
               "-G", Outer.CMake.Generator};
  append_range(Spec.Args, traceOptions(path("trace")));
  // Nothing is written to a search path.
  for (StringRef Change : readEnvironment(G.BinaryDir))
    Spec.Environment.push_back(Change.split('=').first.ends_with("PATH")
                                   ? Change.str()
                                   : Sources.withCopiedPaths(Change));
  return runCMake("configuring", std::move(Spec));
}

/// Adds to the mirror what the project has named, and returns whether CMake has
/// to run again.
Expected<bool> NestedTree::provideForTrace() {
  bool Added = false;
  std::vector<std::string> Patterns;
  readTrace(path("trace"), Sources.prefix(), [&](StringRef Path, PathUse Use) {
    std::string Original = Sources.originalOf(Path);
    // Most of what it names in the build directory, it is going to make.
    if (!Sources.isInBuild(Original) || Use == PathUse::Read)
      Added |= Sources.provide(Original);
    if (Use == PathUse::Searched && isWithin(G.SourceDir, Original))
      Added |= Sources.addRoot(Original);
    if (Use == PathUse::InCommand)
      Added |= Sources.protect(Original);
    if (Use == PathUse::Gathered)
      Patterns.push_back(Original);
  });
  removeAll(path("trace"));
  for (const std::string &Pattern : Patterns)
    if (Expected<bool> Moved = Sources.hideFrom(Pattern); !Moved || *Moved)
      return Moved;
  return Added;
}

Expected<bool> NestedTree::configure() {
  addPackages();
  std::vector<std::string> Overrides = Outer.CMake.NestedCache;
  // TRAIN_CACHE may change what a check would find.
  bool Customized = !isTimed(Step) && !Outer.CMake.TrainCache.empty();
  if (Customized)
    append_range(Overrides, Outer.CMake.TrainCache);
  for (std::string &Entry : Overrides)
    Entry = Sources.withCopiedPaths(Entry);
  append_values(Overrides, "LLVM_PGO_EXECUTABLE=" + toolPath(),
                "LLVM_PGO_NESTED_GROUP=" + G.Name,
                "LLVM_PGO_NESTED_CONFIG=" + Outer.CMake.Config,
                ("LLVM_PGO_NESTED_STAGE=" + nameOf(Step)).str(),
                "LLVM_PGO_NESTED_DIRECTORY=" + Directory,
                "FETCHCONTENT_BASE_DIR:PATH=" + Build + "/_deps",
                // No other project may find this build.
                "CMAKE_EXPORT_NO_PACKAGE_REGISTRY=ON",
                "CMAKE_EXPORT_PACKAGE_REGISTRY=OFF",
                // Each run of CMake has to be traced, and its commands edited.
                "CMAKE_SUPPRESS_REGENERATION=ON");
  Expected<std::string> Cache =
      forwardCache(G.BinaryDir, Sources, Overrides, !Customized);
  if (!Cache)
    return Cache.takeError();
  Expected<bool> Changed = updateMirror();
  if (!Changed)
    return Changed;

  Stamp Seeded(path("cache.stamp")), Configured(path("configure.stamp"));
  bool IsFresh = !Seeded.add(*Cache).isCurrent() ||
                 !sys::fs::exists(pathIn(Build, "CMakeCache.txt"));
  Configured.add(utostr(Sources.revision()))
      .addStatus(configuredSign(G.BinaryDir))
      .addStatus(toolPath());
  if (!IsFresh && Configured.isCurrent() && sys::fs::exists(path("manifest")))
    return Changed;
  Seeded.invalidate();
  if (IsFresh && !std::exchange(HasAnnounced, true))
    G.announce("configuring the " + sys::path::filename(Directory) + " build");
  Error E = runConfigure(*Cache, !Customized, IsFresh);
  Expected<bool> Added = provideForTrace();
  if (!Added)
    return joinErrors(std::move(E), Added.takeError());
  if (*Added && !wasInterrupted()) {
    consumeError(std::move(E));
    return configure();
  }
  if (E)
    return E;
  if (!sys::fs::exists(path("manifest")))
    return makeFileError(
        Build, "add_pgo_target(" + G.Name + ") was not called in this build",
        "check that TRAIN_CACHE does not turn it off");
  Expected<Manifest> Nested = Manifest::read(path("manifest"));
  if (!Nested)
    return Nested.takeError();
  if (Error E =
          confineDestinations(Build, Sources.prefix(), Nested->CMake.Outputs))
    return E;
  if (Error E = joinErrors(Configured.save(), Seeded.save()))
    return E;
  return true;
}

Expected<bool> NestedTree::compile() {
  ProcessSpec Spec;
  Spec.Args = {"--build",          Build,      "--config",
               Outer.CMake.Config, "--target", "llvm-pgo-nested"};
  // A test may run anything.
  if (Outer.CMake.TrainsOnTests && Step != Stage::Annotate &&
      Step != Stage::Use)
    Spec.Args.emplace_back("all");
  bool IsNinja = StringRef(Outer.CMake.Generator).starts_with("Ninja");
  if (!IsNinja && !getenv("CMAKE_BUILD_PARALLEL_LEVEL"))
    append_values(Spec.Args, "--parallel",
                  utostr(hardware_concurrency().compute_thread_count()));
  // A build with nothing to do stays silent, and a search speaks for its own.
  bool Worked = false, Compiled = false, OnTerminal = errs().is_displayed();
  Spec.OnLine = [&](StringRef Line) {
    // The optimized build knows nothing of a file that could not be trained.
    if (Step == Stage::Generate && Line.starts_with("llvm-pgo: warning: "))
      errs() << Sources.withRealPaths(Line.rtrim(':')) << '\n';
    auto [Progress, Action] = Line.split("] ");
    if (!Progress.starts_with("[") || Action.starts_with("Built "))
      return;
    Worked |= !Action.starts_with("Made the inputs");
    if (!Action.starts_with("Building") && !Action.starts_with("Linking"))
      return;
    if (!std::exchange(Compiled, true) && Step != Stage::Use)
      G.announce("compiling the " + sys::path::filename(Directory) + " build");
    if (OnTerminal)
      errs() << Progress << "]\r";
  };
  if (Error E = runCMake("compiling", std::move(Spec)))
    return E;
  return Worked;
}

/// A relative argument of a workload may lead out of what is mirrored.
Error NestedTree::finish() {
  Expected<Manifest> Nested = Manifest::read(path("manifest"));
  if (!Nested)
    return Nested.takeError();
  Nested->adoptWorkloads(Sources.prefix(), G);
  bool Added = false;
  for (const std::string &Path : listNamedPaths(Nested->Built.Runs))
    if (std::string Original = Sources.originalOf(Path);
        !sys::fs::exists(Path) && !holdsCode(Original))
      Added |= Sources.addRoot(Original);
  if (Error E = Added ? updateMirror().takeError() : Error::success())
    return E;
  return saveWatch(path("watch"), Sources, *Nested,
                   {configuredSign(G.BinaryDir), configuredSign(Build),
                    path("manifest"), toolPath()});
}

Error NestedTree::build(bool TrustsWatch) {
  bool IsBuilt = false;
  if (TrustsWatch && isWatchCurrent(path("watch"))) {
    // A command that always runs may read any file.
    Expected<bool> Worked = compile();
    if (Worked ? !*Worked : wasInterrupted())
      return Worked.takeError();
    IsBuilt = !errorToBool(Worked.takeError());
  }
  Sources.open();
  while (true) {
    Expected<bool> Changed = configure();
    Error E = Changed && (*Changed || !IsBuilt) ? compile().takeError()
                                                : Changed.takeError();
    if (!E)
      return finish();
    // Only the compiler sees a line such as #include "../a.h".
    bool Added = false;
    for (const std::string &Original : Mentioned)
      Added |= !Sources.isInBuild(Original) && Sources.provide(Original);
    if (!Added || wasInterrupted())
      return E;
    consumeError(std::move(E));
  }
}
