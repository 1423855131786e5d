//===- EarlyCompile.cpp - Compiling a file before the build asks for it ---===//
//
// In the plan's directory, and by the hash of an object's path:
//
//   commands/<hash>   the command, and a stamp of the files that it read
//   early/<hash>/     the early object, its notes, depfile and messages
//
// A shared object has such a directory too, with stamps of its command and of
// what that read. Those name each file by its path outside the mirror.
//
//===----------------------------------------------------------------------===//

#include "Driver/EarlyCompile.h"
#include "Driver/Depfile.h"
#include "Driver/Options.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "Support/Resources.h"
#include "Support/Stamp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::pgo;

/// CMake and the kernel may spell the object's directory differently.
static std::string hashOfPath(StringRef Object) {
  SmallString<128> Real;
  std::ignore =
      sys::fs::real_path(sys::path::parent_path(absolutePath(Object)), Real);
  return utohexstr(xxh3_64bits(pathIn(Real, sys::path::filename(Object))));
}

namespace {
/// The last compile that made an object.
struct PastCompile {
  PastCompile(const Plan &P, StringRef Object)
      : Path(P.path("commands/" + hashOfPath(Object))) {}

  /// Returns whether there was one.
  bool read();
  Stamp stampInputs() const;

  std::string Path;
  BuildCommand Plain;
  std::string Directory;
  std::vector<std::string> Inputs;
};

struct EarlyFiles {
  EarlyFiles(const Plan &P, StringRef Output)
      : EarlyFiles(P.path("early/" + hashOfPath(Output))) {}
  explicit EarlyFiles(StringRef Directory)
      : Directory(Directory), Object(pathIn(Directory, "object.o")),
        Depfile(pathIn(Directory, "depfile")),
        Messages(pathIn(Directory, "messages")) {}

  BuildCommand redirect(const BuildCommand &Plain) const {
    return Plain.withValue("-o", Object).withValue("-MF", Depfile);
  }

  /// Puts the object in its place, and gives what the compiler printed.
  Expected<Outcome> handOver(const BuildCommand &Plain) const;

  std::string Directory, Object, Depfile;
  /// It is written last, and only if the compile has succeeded.
  std::string Messages;
};
} // namespace

Expected<Outcome> EarlyFiles::handOver(const BuildCommand &Plain) const {
  auto Printed = readFile(Messages);
  if (!Printed)
    return Printed.takeError();
  // A copy is newer than all that the build has generated meanwhile.
  if (Error E = copyProgram(Object, Plain.output()))
    return E;
  return Outcome{true, (*Printed)->getBuffer().str()};
}

bool PastCompile::read() {
  return !errorToBool(readRecords(Path, [&](const Record &R) {
    if (R.Key == "programs")
      Plain.Programs = R.from(0);
    else if (R.Key == "arguments")
      Plain.Args = R.from(0);
    else if (R.Key == "marker")
      to_integer(R[0], Plain.MarkerPosition);
    else if (R.Key == "directory")
      Directory = R[0];
    else if (R.Key == "inputs")
      Inputs = R.from(0);
  }));
}

Stamp PastCompile::stampInputs() const {
  Stamp Result(Path + ".stamp");
  for (const std::string &Input : Inputs)
    Result.addStatus(Input);
  return Result;
}

/// A depfile leaves out the compiler, precompiled headers and modules.
static std::vector<std::string> inputsOf(const BuildCommand &Plain) {
  StringRef Depfile = Plain.valueOf("-MF");
  std::vector<std::string> Inputs = readPrerequisites(Depfile);
  for (StringRef Word : concat<const std::string>(Plain.Programs, Plain.Args))
    if (StringRef File = Word.substr(Word.rfind('=') + 1);
        !is_contained({Plain.output(), Depfile, Plain.valueOf("-MT")}, File) &&
        !Word.starts_with("-fmodule-output") && sys::fs::is_regular_file(File))
      Inputs.push_back(File.str());
  std::string Directory = absolutePath(".");
  for (std::string &Input : Inputs)
    if (sys::path::is_relative(Input))
      Input = pathIn(Directory, Input);
  return Inputs;
}

Error pgo::rememberCompile(const Plan &P, const BuildCommand &Plain,
                           sys::TimePoint<> Start) {
  if (Plain.valueOf("-MF").empty())
    return Error::success();
  PastCompile Now(P, Plain.output());
  Now.Inputs = inputsOf(Plain);
  Stamp Read = Now.stampInputs();
  Read.invalidate();
  RecordWriter Out;
  Out.add("programs") << Plain.Programs;
  Out.add("arguments") << Plain.Args;
  Out.add("marker") << utostr(Plain.MarkerPosition);
  Out.add("directory") << absolutePath(".");
  Out.add("inputs") << Now.Inputs;
  if (Error E = makeDirectory(sys::path::parent_path(Now.Path)))
    return E;
  if (Error E = Out.save(Now.Path))
    return E;
  return findEditedSince(Start, Now.Inputs) ? Error::success() : Read.save();
}

/// Whether \p Early holds what \p Plain gives in \p Directory.
static bool isCurrent(const Plan &P, const EarlyFiles &Early,
                      const BuildCommand &Plain, StringRef Directory) {
  PastCompile Past(P, Early.Object);
  return sys::fs::exists(Early.Messages) && Past.read() &&
         Past.Directory == Directory && Past.Plain.Programs == Plain.Programs &&
         Past.Plain.Args == Early.redirect(Plain).Args &&
         Past.stampInputs().isCurrent();
}

static Expected<ProcessSpec> driverFor(const Plan &P, const EarlyFiles &Early,
                                       const PastCompile &Past) {
  if (Error E = makeDirectory(Early.Directory))
    return E;
  std::ignore = sys::fs::remove(Early.Messages);
  BuildCommand Command =
      Early.redirect(Past.Plain).with({"@" + P.path(BuildCommand::Marker)});
  ProcessSpec Spec;
  Spec.Args = {toolPath(), "drive", "--"};
  append_range(Spec.Args, Command.Programs);
  Spec.Args.push_back("@" + pathIn(Early.Directory, "arguments"));
  Spec.Directory = Past.Directory;
  if (Error E = writeResponseFile(Spec.Args.back().substr(1), Command.Args))
    return E;
  return Spec;
}

/// As many as the build is likely to run, and no more than there are cores.
static unsigned countJobs() {
  unsigned Jobs = 0;
  if (const char *Level = getenv("CMAKE_BUILD_PARALLEL_LEVEL"))
    to_integer(Level, Jobs);
  return hardware_concurrency(Jobs).compute_thread_count();
}

/// Returns whether \p Plain had one. CMake includes the header by name as well.
static bool dropPrecompiledHeader(BuildCommand &Plain) {
  static constexpr StringLiteral Words[] = {"-Xclang", "-include-pch",
                                            "-Xclang"};
  auto Option = std::search(Plain.Args.begin(), Plain.Args.end(),
                            std::begin(Words), std::end(Words));
  if (Plain.Args.end() - Option < 4)
    return false;
  if (size_t(Option - Plain.Args.begin()) < Plain.MarkerPosition)
    Plain.MarkerPosition -= 4;
  Plain.Args.erase(Option, Option + 4);
  return true;
}

/// \p Adapt may change each command, and says whether it is to run.
static Error compileOutdated(const Plan &P,
                             MutableArrayRef<std::string> Objects,
                             function_ref<bool(BuildCommand &)> Adapt) {
  std::vector<ProcessSpec> Specs;
  std::vector<std::string *> Compiled;
  std::vector<std::string> Messages(Objects.size());
  for (std::string &Object : Objects) {
    PastCompile Past(P, Object);
    if (!Past.read() || Past.stampInputs().isCurrent() ||
        !sys::fs::is_directory(Past.Directory) || !Adapt(Past.Plain))
      continue;
    EarlyFiles Early(P, Object);
    if (isCurrent(P, Early, Past.Plain, Past.Directory)) {
      Object = Early.Object;
      continue;
    }
    if (Error E = driverFor(P, Early, Past).moveInto(Specs.emplace_back()))
      return E;
    Specs.back().OnLine = [To = &Messages[Compiled.size()]](StringRef Line) {
      To->append(Line).push_back('\n');
    };
    Compiled.push_back(&Object);
  }
  if (Specs.empty())
    return Error::success();
  auto Results = ProcessSet().run(Specs, countJobs());
  if (!Results)
    return Results.takeError();
  for (auto [Object, Result, Printed] : zip(Compiled, *Results, Messages)) {
    if (!Result.succeeded())
      continue;
    EarlyFiles Early(P, *Object);
    if (Error E = writeFileIfChanged(Early.Messages, Printed))
      return E;
    *Object = Early.Object;
  }
  return Error::success();
}

Error pgo::compileEarly(const Plan &P, MutableArrayRef<std::string> Objects) {
  if (Error E =
          compileOutdated(P, Objects, [](BuildCommand &) { return true; }))
    return E;
  // The build has yet to precompile a header that was edited.
  return compileOutdated(P, Objects, dropPrecompiledHeader);
}

std::string pgo::earlyObject(const Plan &P, const BuildCommand &Plain) {
  return EarlyFiles(P, Plain.output()).Object;
}

/// Whether the name of the output has left no trace in what was compiled.
static bool isMovable(const EarlyFiles &Early, const BuildCommand &Plain) {
  // Side outputs, as of -gsplit-dwarf, are named after the object.
  auto IsExpected = [](StringRef File) {
    return is_contained(
        {"arguments", "depfile", "messages", "object.o", "object.o.pgo-notes"},
        sys::path::filename(File));
  };
  return !Plain.valueOf("-MT").empty() &&
         all_of(listFiles(Early.Directory, ""), IsExpected) &&
         none_of(Plain.Args, [](StringRef Arg) {
           return Arg.drop_front(std::min<size_t>(2, Arg.size()))
               .starts_with("record-");
         });
}

Expected<std::optional<Outcome>>
pgo::takeEarlyObject(const Plan &P, const BuildCommand &Plain) {
  EarlyFiles Early(P, Plain.output());
  if (!isCurrent(P, Early, Plain, absolutePath(".")) ||
      !isMovable(Early, Plain))
    return std::nullopt;
  if (Error E = copyProgram(Early.Depfile, Plain.valueOf("-MF")))
    return E;
  return Early.handOver(Plain);
}

void pgo::discardEarlyObject(const Plan &P, const BuildCommand &Plain) {
  std::ignore =
      sys::fs::remove_directories(EarlyFiles(P, Plain.output()).Directory);
}

namespace {
/// A command as it would be outside the mirror, if it runs in one.
class RealCompile {
public:
  RealCompile(const Plan &P, const BuildCommand &Plain);

  bool isShareable() const;
  bool namesMirror(StringRef Text) const {
    return !Mirror.empty() && Text.contains(Mirror);
  }
  std::string withRealPaths(StringRef Text) const {
    return Mirror.empty() ? Text.str() : join(split(Text, Mirror + "/"), "/");
  }
  EarlyFiles files() const;
  Stamp stampCommand() const;
  /// Gives nothing if the object may depend on more than what \p Inputs hold.
  std::optional<Stamp> stampInputs(ArrayRef<std::string> Inputs) const;

private:
  const Plan &P;
  BuildCommand Real;
  std::string Mirror, Directory;
  SmallString<128> Compiler;
};
} // namespace

RealCompile::RealCompile(const Plan &P, const BuildCommand &Plain)
    : P(P), Real(Plain) {
  // A build in a mirror has the compiler take the prefix off all paths.
  erase_if(Real.Args, [&](StringRef Arg) {
    if (!Arg.consume_front("-ffile-prefix-map=") || !Arg.consume_back("/=/") ||
        !isWithin(Arg, P.Directory))
      return false;
    Mirror = Arg;
    return true;
  });
  // A path in a macro's value is not taken off.
  for (std::string &Arg : Real.Args)
    if (StringRef(Arg).starts_with("/") || StringRef(Arg).starts_with("-I"))
      Arg = withRealPaths(Arg);
  Directory = withRealPaths(absolutePath("."));
  std::ignore = sys::fs::real_path(Real.Programs.back(), Compiler);
}

/// Whether \p Text may bring in the time, or a file that no depfile names.
static bool hasHiddenInput(StringRef Text) {
  static constexpr StringLiteral Signs[] = {"__DATE__",      "__TIME__",
                                            "__TIMESTAMP__", ".incbin",
                                            ".include ",     ".include\\"};
  return any_of(Signs, [&](StringRef Sign) { return Text.contains(Sign); });
}

bool RealCompile::isShareable() const {
  // There is no telling what a launcher or a wrapper does.
  file_magic Kind;
  return !P.SharedObjects.empty() && Real.Programs.size() == 1 &&
         sys::path::filename(Compiler).starts_with("clang") &&
         isSelfContained(Real.Args) && !Real.valueOf("-MF").empty() &&
         !Real.valueOf("-MT").empty() &&
         none_of(Real.Args,
                 [&](StringRef Arg) {
                   return namesMirror(Arg) || hasHiddenInput(Arg);
                 }) &&
         !identify_magic(Compiler, Kind) && Kind != file_magic::unknown;
}

EarlyFiles RealCompile::files() const {
  return EarlyFiles(
      pathIn(P.SharedObjects,
             utohexstr(xxh3_64bits(pathIn(Directory, Real.output())))));
}

Stamp RealCompile::stampCommand() const {
  Stamp Result(pathIn(files().Directory, "command.stamp"));
  Result.addAll(Real.Programs).addAll(Real.Args).add(Directory);
  return Result.addStatus(Compiler);
}

std::optional<Stamp>
RealCompile::stampInputs(ArrayRef<std::string> Inputs) const {
  if (Inputs.empty())
    return std::nullopt;
  Stamp Result(pathIn(files().Directory, "inputs.stamp"));
  for (const std::string &Input : Inputs) {
    auto File = MemoryBuffer::getFile(Input);
    if (!File || hasHiddenInput((*File)->getBuffer()))
      return std::nullopt;
    Result.add(withRealPaths(Input));
    Result.add(utohexstr(xxh3_64bits((*File)->getBuffer())));
  }
  return Result;
}

bool pgo::isShareable(const Plan &P, const BuildCommand &Plain) {
  return RealCompile(P, Plain).isShareable();
}

Error pgo::shareObject(const Plan &P, const BuildCommand &Plain,
                       StringRef Messages, sys::TimePoint<> Start) {
  RealCompile Real(P, Plain);
  EarlyFiles Shared = Real.files();
  std::ignore = sys::fs::remove_directories(Shared.Directory);
  auto Object = readFile(Plain.output());
  if (!Object)
    return Object.takeError();
  std::vector<std::string> Inputs = readPrerequisites(Plain.valueOf("-MF"));
  std::optional<Stamp> Read = Real.stampInputs(Inputs);
  if (!Read || findEditedSince(Start, Inputs) ||
      Real.namesMirror((*Object)->getBuffer()))
    return Error::success();
  if (Error E = makeDirectory(Shared.Directory))
    return E;
  if (Error E = copyProgram(Plain.output(), Shared.Object))
    return E;
  if (Error E =
          writeFileIfChanged(Shared.Messages, Real.withRealPaths(Messages)))
    return E;
  return joinErrors(Read->save(), Real.stampCommand().save());
}

Expected<Outcome> pgo::runOrTakeShared(const Plan &P,
                                       const BuildCommand &Plain) {
  RealCompile Real(P, Plain);
  if (!Real.isShareable() || !Real.stampCommand().isCurrent())
    return Plain.run();
  // This tree may have a header that hides one that the mirror has, and only
  // the preprocessor can tell. That also writes the depfile.
  BuildCommand Scan = Plain.withValue("-o", "-").with({"-w"});
  replace(Scan.Args, std::string("-MD"), std::string("-M"));
  Expected<Outcome> Scanned = Scan.run();
  if (!Scanned)
    return Scanned;
  std::optional<Stamp> Read =
      Real.stampInputs(readPrerequisites(Plain.valueOf("-MF")));
  return Scanned->Succeeded && Read && Read->isCurrent()
             ? Real.files().handOver(Plain)
             : Plain.run();
}
