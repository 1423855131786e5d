//===- NestedBuilder.cpp - A CMake project, built again -------------------===//

#include "Builders/Nested/NestedBuilder.h"
#include "Builders/Nested/CacheForwarding.h"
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

Expected<std::unique_ptr<NestedBuilder>> NestedBuilder::open(StringRef Path) {
  auto Result = std::make_unique<NestedBuilder>();
  if (Error E = Manifest::read(Path).moveInto(Result->Outer))
    return E;
  Result->group().Builds = Result.get();
  if (Error E = Result->group().choose())
    return E;
  return Result;
}

Error NestedBuilder::runCMake(const Twine &What, StringRef Directory,
                              std::vector<std::string> Args,
                              std::function<void(StringRef)> OnLine) {
  ProcessSpec Spec;
  Spec.Args = std::move(Args);
  Spec.Args.insert(Spec.Args.begin(), Outer.CMake.Program);
  // The outer make's job server is not ours to use.
  Spec.Environment = {"MAKEFLAGS", "MFLAGS", "MAKELEVEL", "NINJA_STATUS"};
  append_range(Spec.Environment, Outer.CMake.Environment);
  Spec.OnLine = std::move(OnLine);
  return runOrFail(group().Name + ": " + What + " the " +
                       sys::path::filename(Directory) + " build",
                   Spec,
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

Error NestedBuilder::configure(Stage Step, StringRef Directory) {
  std::string Build = pathIn(Directory, "build");
  std::vector<std::string> Overrides = Outer.CMake.NestedCache;
  Overrides.insert(Overrides.end(),
                   {"LLVM_PGO_EXECUTABLE=" + toolPath(),
                    "LLVM_PGO_NESTED_GROUP=" + group().Name,
                    "LLVM_PGO_NESTED_CONFIG=" + Outer.CMake.Config,
                    ("LLVM_PGO_NESTED_STAGE=" + nameOf(Step)).str(),
                    "FETCHCONTENT_BASE_DIR:PATH=" + Build + "/_deps"});
  // TRAIN_CACHE may change what a check would find.
  bool Customized = !isTimed(Step) && !Outer.CMake.TrainCache.empty();
  if (Customized)
    append_range(Overrides, Outer.CMake.TrainCache);
  Expected<std::string> Cache =
      forwardCache(group(), Build, Overrides, !Customized);
  if (!Cache)
    return Cache.takeError();

  Stamp Configured(pathIn(Directory, "configure.stamp"));
  if (Configured.add(*Cache).isCurrent() &&
      sys::fs::exists(pathIn(Directory, "manifest")))
    return Error::success();
  Configured.invalidate();
  (void)sys::fs::remove(pathIn(Directory, "manifest"));
  group().announce("configuring the " + sys::path::filename(Directory) +
                   " build");
  if (Error E = makeDirectory(Build))
    return E;
  if (Error E = Customized ? Error::success()
                           : copyCompilerInformation(group().BinaryDir, Build))
    return E;
  if (Error E = writeFileIfChanged(pathIn(Build, "CMakeCache.txt"), *Cache))
    return E;
  if (Error E = runCMake(
          "configuring", Directory,
          {"-S", group().SourceDir, "-B", Build, "-G", Outer.CMake.Generator}))
    return E;
  if (!sys::fs::exists(pathIn(Directory, "manifest")))
    return makeFileError(Build,
                         "add_pgo_target(" + group().Name +
                             ") was not called in this build",
                         "check that TRAIN_CACHE does not turn it off");
  return Configured.save();
}

Error NestedBuilder::compile(Stage Step, StringRef Directory) {
  std::vector<std::string> Args = {"--build",  pathIn(Directory, "build"),
                                   "--config", Outer.CMake.Config,
                                   "--target", "llvm-pgo-nested"};
  // A test may run anything.
  if (Outer.CMake.TrainsOnTests && Step != Stage::Annotate &&
      Step != Stage::Use)
    Args.emplace_back("all");
  if (!StringRef(Outer.CMake.Generator).starts_with("Ninja") &&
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
      group().announce("compiling the " + sys::path::filename(Directory) +
                       " build");
    if (OnTerminal)
      errs() << Progress << "]\r";
  };
  return runCMake("compiling", Directory, std::move(Args), ShowProgress);
}

Expected<Product> NestedBuilder::build(const Group &, Stage Step,
                                       StringRef Directory) {
  if (Error E = configure(Step, Directory))
    return E;
  if (Error E = compile(Step, Directory))
    return E;
  return built(Directory);
}

Expected<Product> NestedBuilder::built(StringRef Directory) {
  Expected<Manifest> Nested = Manifest::read(pathIn(Directory, "manifest"));
  if (!Nested)
    return Nested.takeError();
  return std::move(Nested->Built);
}

std::string NestedBuilder::description() const {
  std::string Text = Outer.Settings;
  for (const std::string &File : Outer.CMake.TestLists)
    Text += hashFile(File);
  return Text;
}

std::vector<std::string> NestedBuilder::roots(const Group &G,
                                              StringRef Directory) const {
  std::vector<std::string> Roots = {G.SourceDir, G.BinaryDir};
  if (Directory != G.Directory)
    Roots.push_back(pathIn(Directory, "build"));
  return Roots;
}

std::string NestedBuilder::retrainingCommand() const {
  const Group &G = Outer.Declared;
  std::string Command = quoteCommand(
      {"cmake", "--build", G.BinaryDir, "--target", G.Name + "-pgo-train"});
  if (StringRef(Outer.CMake.Generator).contains("Multi-Config"))
    Command += " --config " + Outer.CMake.Config;
  return Command;
}
