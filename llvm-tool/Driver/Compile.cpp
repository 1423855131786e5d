//===- Compile.cpp - The driver in front of the compiler ------------------===//
//
// A cold file gets the project's own command. A hot one, or any that is to be
// trained, starts at the highest rung that its options allow, and goes down
// while it fails to compile where the project's own command would not.
//
//===----------------------------------------------------------------------===//

#include "Driver/Compile.h"
#include "Analysis/Staleness.h"
#include "Driver/BitcodeLists.h"
#include "Driver/CodeHazards.h"
#include "Driver/CounterRuntime.h"
#include "Driver/Depfile.h"
#include "Driver/EarlyCompile.h"
#include "Driver/FunctionLists.h"
#include "Driver/FunctionShapes.h"
#include "Driver/HotFunctions.h"
#include "Driver/Namesakes.h"
#include "Driver/ObjectFiles.h"
#include "Driver/Options.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/ScratchDirectory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
class Compilation {
public:
  Compilation(const Plan &P, const BuildCommand &Plain)
      : P(P), Plain(Plain), Object(Plain.output()) {}

  Expected<bool> run();

private:
  /// Whether the object will name its functions, which saves a second run of
  /// the front end.
  bool objectListsFunctions() const {
    return P.counts() && !readsProfile(P.Step);
  }
  std::string dependOn(StringRef File) { return Inputs.emplace_back(File); }

  Error listByFrontEnd();
  Error choose();
  Expected<bool> emitsHotFunction();
  std::vector<std::string> namingFlags(Rung R, bool HasPlugin) const;
  std::vector<std::string> flagsToHidePaths() const;
  Expected<Outcome> attempt(Rung R);
  Expected<Outcome> compileCold();
  Expected<Outcome> compileHot();
  Expected<Outcome> fallBack(Rung Failed, const Outcome &Failure);
  Error finishHot(Rung R, std::string WhyNoLTO);
  Expected<Outcome> compileAfresh();
  Expected<Outcome> compileOrTakeEarly();
  bool remembersCommand() const { return P.WatchesEdits && !P.KeepsDepfiles; }

  const Plan &P;
  const BuildCommand &Plain;
  StringRef Object;
  sys::TimePoint<> Start = std::chrono::system_clock::now();
  Notes Written;
  FileChoice Choice;
  /// The files of the plan that have had a say.
  std::vector<std::string> Inputs;
  /// A frame over the project's limit fails, even where it is only a warning.
  bool GuardsFrames = true;
  /// The object's key, once it is in the store.
  std::string Key;
};
} // namespace

static std::string keyOfFile(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  return File ? ObjectStore::keyOf((*File)->getBuffer()) : "";
}

/// A file that does not compile gets no list, and so the plain command.
Error Compilation::listByFrontEnd() {
  // Side outputs are named after the output, and go with its directory.
  ScratchDirectory Scratch((Object + ".pgo-list").str());
  if (Error E = Scratch.create())
    return E;
  std::string Path = Scratch.path("front-end.ll");
  BuildCommand Command = Plain.withValue("-o", Path);
  Command.MarkerPosition = Command.Args.size() - 1;
  Expected<Outcome> Listed = Command
                                 .with({"-w", "-g0", "-S", "-emit-llvm",
                                        "-Xclang", "-disable-llvm-passes"})
                                 .run();
  if (!Listed || !Listed->Succeeded)
    return Listed.takeError();
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  listFunctionsInIR((*File)->getBuffer(), Written);
  if (P.IsSampled)
    listShapesInIR((*File)->getBuffer(), Written);
  return Error::success();
}

Error Compilation::choose() {
  Choice = readChoices(P.Directory)[Written.Source];
  if (!readsProfile(P.Step)) {
    Choice.Heat = FileChoice::Hot;
    return objectListsFunctions() ? Error::success() : listByFrontEnd();
  }
  dependOn(P.path("choices"));
  if (P.HasAllChoices)
    return Error::success();
  dependOn(P.path("functions"));
  Expected<HotFunctions> Hot = HotFunctions::read(P);
  if (!Hot)
    return Hot.takeError();
  if (Error E = listByFrontEnd())
    return E;
  Hot->choose(Written, Choice);
  return Error::success();
}

/// A file that the plan calls cold may be new, or have been given a hot
/// function since training. The next training will choose for it, so it need
/// not depend on the profile.
Expected<bool> Compilation::emitsHotFunction() {
  if (Choice.Heat == FileChoice::HotIfEmitted)
    dependOn(P.path("functions"));
  else if (!P.HasAllChoices || !isTimed(P.Step))
    return false;
  Expected<HotFunctions> Hot = HotFunctions::read(P);
  if (!Hot)
    return Hot.takeError();
  auto File = readFile(Object);
  if (!File)
    return File.takeError();
  ObjectSummary Summary(**File);
  // Each program of a group has a main function of its own.
  return any_of(Summary.Defined, [&](StringRef Name) {
    return Name != "main" && Hot->isHot(Name);
  });
}

/// What gives static functions the names that the profile has for them.
std::vector<std::string> Compilation::namingFlags(Rung R,
                                                  bool HasPlugin) const {
  std::vector<std::string> Flags;
  if (Choice.namesAlike({}) && (!P.namesModules() || R == Rung::Cautious))
    return Flags;
  auto Add = [&](const Twine &Option) {
    Flags.insert(Flags.end(), {"-mllvm", Option.str()});
  };
  if (Choice.IsQualified)
    Add("-static-func-full-module-prefix=true");
  if (P.Plugin.empty()) {
    if (Choice.IsQualified)
      Add("-static-func-strip-dirname-prefix=" +
          Twine(Plain.source().count('/') - count(Written.Source, '/')));
    return Flags;
  }
  if (!HasPlugin) {
    Flags.push_back("-fpass-plugin=" + P.Plugin);
    Add("-llvm-pgo-skip=all");
  }
  // ThinLTO puts a hash of the module, with its name, in the symbols that it
  // exports.
  if (Choice.IsQualified || P.IsSampled)
    Add("-llvm-pgo-unit=" + Written.Source);
  if (!Choice.Namesakes.empty())
    Add("-llvm-pgo-suffix=" + namesakeSuffix(Written.Source));
  for (const std::string &Name : Choice.Namesakes)
    Add("-llvm-pgo-namesake=" + Name);
  return Flags;
}

/// To match samples or tuned branches, the compiler keeps source positions even
/// without debug information. Their paths would get into the module's hash.
std::vector<std::string> Compilation::flagsToHidePaths() const {
  std::vector<std::string> Roots = P.Roots;
  std::string Source = absolutePath(Plain.source());
  Roots.push_back(StringRef(Source).drop_back(Written.Source.size() + 1).str());
  // The last that matches wins.
  stable_sort(Roots,
              [](StringRef A, StringRef B) { return A.size() < B.size(); });
  std::vector<std::string> Flags;
  for (const std::string &Root : Roots)
    if (!Root.empty() && !StringRef(Root).contains('='))
      Flags.push_back("-fdebug-prefix-map=" + Root + "=.");
  return Flags;
}

/// \p Flag, with a path into the build given from the current directory. A
/// compiler cache that checkouts share rewrites only the paths that it knows.
static std::string withRelativePath(const Plan &P, StringRef Flag) {
  auto [Option, Path] = Flag.split('=');
  auto Holds = [Path = Path](StringRef Root) { return isWithin(Path, Root); };
  SmallString<128> From, To;
  if (!Path.starts_with("/") ||
      !(Holds(P.Directory) || any_of(P.Roots, Holds)) ||
      sys::fs::real_path(".", From) || sys::fs::real_path(Path, To))
    return Flag.str();
  std::string Up = "./";
  for (; From.size() > 1 && !isWithin(To, From); Up += "../")
    From.resize(sys::path::parent_path(From).size());
  return (Option + "=" + Up + To.substr(From.size()).ltrim('/')).str();
}

Expected<Outcome> Compilation::attempt(Rung R) {
  std::vector<std::string> Flags;
  if (Error E = readResponseFile(dependOn(P.flagFile(R))).moveInto(Flags))
    return E;
  if (R != Rung::Cold) {
    if (readsProfile(P.Step))
      dependOn(P.compilerProfile());
    append_range(Flags, namingFlags(R, is_contained(Flags, "-fpass-plugin=" +
                                                               P.Plugin)));
    for (std::string &Flag : Flags)
      Flag = withRelativePath(P, Flag);
    auto IsRemark = [](StringRef Flag) { return Flag.starts_with("-Rpass"); };
    if (R == Rung::Twinned && isTimed(P.Step) && !hasDebugInfo(Plain.Args) &&
        (P.IsSampled || any_of(Flags, IsRemark)))
      append_range(Flags, flagsToHidePaths());
    if (!isTimed(P.Step))
      Flags.emplace_back("-w");
    else if (GuardsFrames && any_of(Plain.Args, [](StringRef Arg) {
               return Arg.starts_with("-Wframe-larger-than");
             }))
      Flags.emplace_back("-Werror=frame-larger-than");
  }
  BuildCommand Command = Plain.with(Flags);
  // Counters need no debug information, and a backtrace needs only the lines.
  if (P.counts() && P.Step != Stage::Annotate && R != Rung::Cold &&
      hasDebugInfo(Plain.Args)) {
    auto Last = find_if(reverse(Command.Args),
                        [](StringRef Arg) { return Arg.starts_with("-g"); });
    Command.Args.insert(Last.base(), "-gline-tables-only");
  }
  Expected<Outcome> Result = R == Rung::Cold && isTimed(P.Step)
                                 ? runOrTakeShared(P, Command)
                                 : Command.run();
  if (!Result)
    return Result;
  // A compiler cache replays standard error, so the trace survives a hit.
  Written.Trace.clear();
  Result->takeLines([&](StringRef Line) {
    if (!P.TracesMatching || !Staleness::isTraceLine(Line))
      return false;
    Written.Trace.push_back(Line.str());
    return true;
  });
  return Result;
}

Expected<Outcome> Compilation::compileCold() {
  Written.Decision = "cold: compiled plainly";
  bool Shares = P.Step == Stage::CSGenerate && isShareable(P, Plain);
  Expected<Outcome> Result = Shares ? Plain.run() : attempt(Rung::Cold);
  if (Result && !Result->Succeeded && !isTimed(P.Step) && !Shares)
    Result = Plain.run();
  if (!Result || !Result->Succeeded)
    return Result;
  Expected<bool> Emits = emitsHotFunction();
  if (!Emits)
    return Emits.takeError();
  if (*Emits)
    return compileHot();
  if (Shares)
    if (Error E = shareObject(P, Plain, Result->Messages, Start))
      return E;
  return Result;
}

Error Compilation::finishHot(Rung R, std::string WhyNoLTO) {
  auto File = readFile(Object);
  if (!File)
    return File.takeError();
  StringRef Twin;
  TwinTraits Traits;
  if (R == Rung::Twinned) {
    Twin = sectionOf(**File, ".llvm.lto");
    WhyNoLTO = examineForLTO({Twin, Object}, Traits);
    // The plug-in makes modules of one name safe to link.
    if (P.namesModules())
      Traits.ModuleName = ObjectStore::keyOf(Twin);
  }
  bool IsBitcode = identify_magic((*File)->getBuffer()) == file_magic::bitcode;
  if (objectListsFunctions())
    if (Error E = IsBitcode ? listCountedBitcode(**File, Written)
                            : listCountedFunctions(**File, Written))
      return E;
  // GNU ld -r damages the call graph, and lld then refuses the object.
  SmallVector<StringRef> Unwanted = {".llvm.call-graph-profile"};
  if (R == Rung::Twinned)
    Unwanted.push_back(".llvm.lto");
  if (Error E = writeWithoutSections(Object, **File, Unwanted))
    return E;
  // The link that runs a project's own LTO is ours, and adds the runtime.
  if (P.counts() && !IsBitcode)
    if (Error E = embedCounterRuntime(P.CounterRuntime, Object))
      return E;
  Written.Decision = readsProfile(P.Step) ? "hot" : "trained";
  Written.Decision +=
      WhyNoLTO.empty() ? ", with LTO" : ", without LTO of ours: " + WhyNoLTO;
  Key = keyOfFile(Object);
  return ObjectStore(P.Directory)
      .add(Key, Plain, WhyNoLTO.empty() ? Twin : "", Traits);
}

Expected<Outcome> Compilation::fallBack(Rung Failed, const Outcome &Failure) {
  Expected<Outcome> AsGiven = Plain.run();
  if (!AsGiven || !AsGiven->Succeeded)
    return AsGiven;
  if (GuardsFrames && StringRef(AsGiven->Messages).contains("frame size")) {
    GuardsFrames = false;
    return compileHot();
  }
  auto Tell = [&](StringRef How) {
    reportWarning(Plain.source() + " is compiled " + How +
                  ", as it otherwise fails:\n  " + Failure.cause());
  };
  std::string Why = "it fails with more of our flags";
  for (Rung R : {Rung::Native, Rung::Cautious}) {
    if (R <= Failed || (R == Rung::Cautious && !readsProfile(P.Step)))
      continue;
    Expected<Outcome> Result = attempt(R);
    if (!Result)
      return Result;
    if (!Result->Succeeded)
      continue;
    Tell(R == Rung::Native ? "without LTO"
                           : "without LTO, our passes or more inlining");
    if (Error E = finishHot(R, Why))
      return E;
    return Result;
  }
  Tell(readsProfile(P.Step) ? "without the profile" : "without being trained");
  Written.Decision = "compiled plainly: " + Why;
  return Plain.run();
}

Expected<Outcome> Compilation::compileHot() {
  if (P.WatchesEdits && P.IsSampled && Written.Shapes.empty())
    if (Error E = listByFrontEnd())
      return E;
  std::string WhyNoLTO;
  if (hasOwnLTO(Plain.Args))
    WhyNoLTO = "it has the project's";
  else if (!P.WantsLTO)
    WhyNoLTO = "LTO is off";
  else if (std::string Option = compileOptionAgainstLTO(Plain.Args);
           !Option.empty())
    WhyNoLTO = "it has the option " + Option;
  else if (Choice.IsQualified && !P.namesModules())
    WhyNoLTO = "another file has its name";
  Rung First = WhyNoLTO.empty() ? Rung::Twinned : Rung::Native;
  Expected<Outcome> Result = attempt(First);
  if (!Result)
    return Result;
  if (!Result->Succeeded)
    return fallBack(First, *Result);
  if (Error E = finishHot(First, WhyNoLTO))
    return E;
  return Result;
}

/// Assembly has no profile, and a precompiled header serves hot and cold files.
static bool isCodeToOptimize(const BuildCommand &Command) {
  StringRef Language = Command.valueOf("-x");
  if (Language.empty())
    return !is_contained({".s", ".sx", ".h", ".hh", ".hpp", ".hxx"},
                         sys::path::extension(Command.source()).lower());
  return !Language.ends_with("-header") && !Language.starts_with("assembler");
}

Expected<Outcome> Compilation::compileAfresh() {
  dependOn(P.path("plan"));
  Written.Source = P.nameOf(Plain.source());
  Written.LeftAloneFor = optionToLeaveAlone(Plain.Args);
  Written.Options = optionsThatShapeCode(Plain.Args);
  auto Compile = [&]() -> Expected<Outcome> {
    Written.Decision = "compiled plainly";
    if (!Written.LeftAloneFor.empty())
      Written.Decision += ": it has the option " + Written.LeftAloneFor;
    if (P.Step == Stage::Plain)
      return runOrTakeShared(P, Plain);
    if (!Written.LeftAloneFor.empty() || !isCodeToOptimize(Plain))
      return Plain.run();
    if (Error E = choose())
      return E;
    // Which copies a project's own LTO emits shows only at the link.
    bool IsHot =
        Choice.Heat == FileChoice::Hot ||
        (Choice.Heat == FileChoice::HotIfEmitted && hasOwnLTO(Plain.Args));
    return IsHot ? compileHot() : compileCold();
  };
  Expected<Outcome> Result = Compile();
  Written.Unit = Choice.IsQualified ? StringRef(Written.Source)
                                    : sys::path::filename(Written.Source);
  // The flags of a cold file are the project's alone, so this is not left to
  // the compiler.
  if (Result && Result->Succeeded && !P.KeepsDepfiles)
    if (Error E = addPrerequisites(Plain.valueOf("-MF"), Inputs))
      return E;
  return Result;
}

Expected<Outcome> Compilation::compileOrTakeEarly() {
  std::optional<Notes> Early;
  if (remembersCommand())
    Early = Notes::read(earlyObject(P, Plain));
  if (!Early)
    return compileAfresh();
  Expected<std::optional<Outcome>> Taken = takeEarlyObject(P, Plain);
  if (!Taken)
    return Taken.takeError();
  if (!*Taken)
    return compileAfresh();
  Written = std::move(*Early);
  Key = keyOfFile(Object);
  return **Taken;
}

Expected<bool> Compilation::run() {
  SmallVector<std::string, 2> OldKeys = {keyOfFile(Object)};
  if (remembersCommand())
    OldKeys.push_back(keyOfFile(earlyObject(P, Plain)));
  Expected<Outcome> Result = compileOrTakeEarly();
  if (!Result) {
    // The object may be half finished, and would look up to date.
    std::ignore = sys::fs::remove(Object);
    return Result.takeError();
  }
  if (!Result->show())
    return false;
  for (const std::string &OldKey : OldKeys)
    if (!OldKey.empty() && OldKey != Key)
      ObjectStore(P.Directory).remove(OldKey);
  if (P.counts())
    Written.Milliseconds =
        std::to_string((std::chrono::system_clock::now() - Start) /
                       std::chrono::milliseconds(1));
  if (Error E = Written.save(Object))
    return E;
  if (!remembersCommand())
    return true;
  discardEarlyObject(P, Plain);
  if (Error E = rememberCompile(P, Plain, Start))
    return E;
  return true;
}

Expected<bool> pgo::compile(const Plan &P, const BuildCommand &Plain) {
  return Compilation(P, Plain).run();
}
