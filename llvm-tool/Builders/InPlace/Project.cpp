//===- Project.cpp - The commands that build a project --------------------===//

#include "Builders/InPlace/Project.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "Support/Stamp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace llvm::pgo;

static bool has(StringRef Directory, StringRef File) {
  return sys::fs::is_regular_file(pathIn(Directory, File));
}

static bool hasMakefile(StringRef Directory) {
  return has(Directory, "GNUmakefile") || has(Directory, "makefile") ||
         has(Directory, "Makefile");
}

bool Project::isKnown(StringRef SourceDir) {
  return has(SourceDir, "meson.build") || has(SourceDir, "configure") ||
         hasMakefile(SourceDir);
}

Expected<Project> Project::open(const ProjectOptions &Opts) {
  const std::string &Source = Opts.SourceDir;
  if (!sys::fs::is_directory(Source))
    return makeFileError(Source, "not a directory",
                         "pass the top directory of the project");
  if (!isKnown(Source) && Opts.Make.empty() && Opts.Configure.empty())
    return makeFileError(
        Source, "has no CMakeLists.txt, meson.build, configure or Makefile",
        has(Source, "configure.ac")
            ? "make the configure script first, as with 'autoreconf -i'"
            : "pass the top directory of the project, or its own commands "
              "with --configure and --make");

  Project P;
  P.Opts = Opts;
  P.WorkDir = P.BinaryDir = realPath(Source);
  bool HasOther = has(Source, "configure") || hasMakefile(Source);
  if (has(Source, "meson.build") && Opts.Make.empty() &&
      (Opts.Configure.empty() ? !HasOther || sys::findProgramByName("meson")
                              : StringRef(Opts.Configure).contains("meson"))) {
    P.Kind = Meson;
    P.BinaryDir =
        Opts.BinaryDir.empty() ? realPath("build-pgo") : Opts.BinaryDir;
  } else if (!Opts.BinaryDir.empty() && !hasMakefile(Source) &&
             (has(Source, "configure") || !Opts.Configure.empty())) {
    P.WorkDir = P.BinaryDir = Opts.BinaryDir;
  }
  if (P.Kind != Meson && !Opts.Definitions.empty())
    return makeError("only CMake and Meson take -D",
                     "give the project's own options in --configure or --make");
  P.StateDirectory = pathIn(
      Opts.BinaryDir.empty() ? P.BinaryDir : Opts.BinaryDir, ".llvm-pgo");
  return P;
}

Error pgo::runShellCommand(const Twine &What, StringRef Command,
                           StringRef Directory) {
  std::string Script =
      "cd " + quoteCommand({Directory.str()}) + " || exit\n" + Command.str();
  if (sys::ExecuteAndWait("/bin/sh", {"sh", "-c", Script}))
    return makeError(What + " failed\n  command: " + Command +
                         "\n  in: " + Directory,
                     "the cause is in the output above");
  return Error::success();
}

/// A build that knows its compiler by name alone can be given a shim for it.
Error Project::runConfigure(const std::string &Command,
                            ArrayRef<std::string> Compilers) const {
  static constexpr const char *Variables[] = {"CC", "CXX"};
  std::string Exports;
  for (auto [Variable, Path] : zip(Variables, Compilers))
    if (!getenv(Variable) && sys::findProgramByName(sys::path::filename(Path)))
      Exports +=
          "export " +
          quoteCommand(
              {(Twine(Variable) + "=" + sys::path::filename(Path)).str()}) +
          "; ";
  return runShellCommand("configuring " + Opts.SourceDir, Exports + Command,
                         WorkDir);
}

bool Project::mayNeedConfiguring() const {
  return Kind == Make && Opts.Configure.empty() && !Opts.IsConfigured &&
         has(Opts.SourceDir, "configure") && !has(WorkDir, "config.status") &&
         !has(StateDirectory, "configured");
}

Error Project::runConfigureScript(ArrayRef<std::string> Compilers) const {
  std::string Script = WorkDir == realPath(Opts.SourceDir)
                           ? "./configure"
                           : pathIn(Opts.SourceDir, "configure");
  if (Error E = runConfigure(
          (sys::fs::can_execute(pathIn(Opts.SourceDir, "configure")) ? ""
                                                                     : "sh ") +
              quoteCommand({Script}),
          Compilers))
    return E;
  return writeFileIfChanged(pathIn(StateDirectory, "configured"), "");
}

Error Project::configure(ArrayRef<std::string> Compilers) const {
  if (Opts.IsConfigured)
    return Error::success();
  bool IsSetUp = Kind == Meson ? has(BinaryDir, "build.ninja")
                               : hasMakefile(WorkDir) || !Opts.Make.empty();
  if (Kind == Make && Opts.Configure.empty())
    return hasMakefile(WorkDir) || !has(Opts.SourceDir, "configure")
               ? Error::success()
               : runConfigureScript(Compilers);

  Stamp Configured(pathIn(StateDirectory, "configure.stamp"));
  if (Configured.add(Opts.Configure).addAll(Opts.Definitions).isCurrent() &&
      IsSetUp)
    return Error::success();
  std::string Command = Opts.Configure;
  if (Command.empty()) {
    std::vector<std::string> Words = {"meson", "setup", BinaryDir};
    if (IsSetUp)
      Words.emplace_back("--reconfigure");
    else if (none_of(Opts.Definitions, [](StringRef Definition) {
               return Definition.starts_with("buildtype=");
             }))
      Words.emplace_back("--buildtype=release");
    for (const std::string &Definition : Opts.Definitions)
      Words.push_back("-D" + Definition);
    Command = quoteCommand(Words);
  }
  if (Error E = runConfigure(Command, Compilers))
    return E;
  if (Kind == Meson && !has(BinaryDir, "build.ninja"))
    return makeFileError(BinaryDir, "Meson has not set this directory up",
                         "give -B the directory that --configure names");
  return Configured.save();
}

unsigned Project::jobs() const {
  return Opts.Jobs ? Opts.Jobs : hardware_concurrency().compute_thread_count();
}

Error Project::make(ArrayRef<std::string> Arguments) const {
  std::string Jobs = "-j" + utostr(jobs()), Command = Opts.Make;
  if (Kind == Meson) {
    Command = quoteCommand({"ninja", "-C", BinaryDir, Jobs});
  } else if (Command.empty()) {
    std::vector<std::string> Words = {"make", Jobs};
    append_range(Words, Arguments);
    Command = quoteCommand(Words);
  } else if (Opts.Jobs) {
    Command = "export MAKEFLAGS=\"$MAKEFLAGS " + Jobs + "\"; " + Command;
  }
  return runShellCommand("building " + Opts.SourceDir, Command, WorkDir);
}

std::vector<std::string> Project::testCommand() const {
  if (Kind == Meson)
    return {"meson", "test", "-C", BinaryDir};
  ProcessSpec Ask;
  Ask.Args = {"make", "-C", WorkDir, "-q", "check"};
  bool HasCheck = true;
  Ask.Environment = {"LC_ALL=C"};
  Ask.OnLine = [&](StringRef Line) {
    HasCheck &= !Line.contains("No rule to make target 'check'");
  };
  consumeError(runProcess(Ask).takeError());
  return {"make", "-C", WorkDir, HasCheck ? "check" : "test"};
}
