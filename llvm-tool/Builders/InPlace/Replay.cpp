//===- Replay.cpp - Running a build's steps again, by a plan --------------===//

#include "Builders/InPlace/Replay.h"
#include "Builders/InPlace/Invocation.h"
#include "Driver/Compile.h"
#include "Driver/Depfile.h"
#include "Driver/Link.h"
#include "Driver/LinkInputs.h"
#include "Driver/TrainingLink.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "Support/Resources.h"
#include "Support/ScratchDirectory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static std::string directoryOf(const Treatments &T, const BuildStep &Step) {
  return T.P.path("variants/" + Step.id());
}

std::string pgo::variantOf(const Treatments &T, const BuildStep &Step) {
  return pathIn(directoryOf(T, Step),
                sys::path::filename(Step.Command.output()));
}

static std::string depfileOf(const Treatments &T, const BuildStep &Step) {
  return directoryOf(T, Step) + ".d";
}

/// The files that the variant of \p Step has been made from.
static std::vector<std::string> inputsOf(const Treatments &T,
                                         const BuildStep &Step) {
  std::vector<std::string> Files;
  if (Step.Kind != BuildStep::Compile) {
    for (const LinkWord &Word : LinkOptions(Step.Command.Args).Words)
      if (Word.Text != Step.Command.output() &&
          !StringRef(Word.Text).starts_with("-"))
        Files.push_back(Step.resolve(Word.Text));
    return Files;
  }
  for (const std::string &Name : readPrerequisites(depfileOf(T, Step)))
    Files.push_back(Step.resolve(Name));
  erase_if(Files,
           [&](StringRef File) { return isWithin(File, T.StateDirectory); });
  return Files;
}

static Stamp stampVariant(Treatments &T, const BuildStep &Step) {
  Stamp Result(directoryOf(T, Step) + ".stamp");
  Result.add(T.of(Step)).addAll(Step.Command.Programs);
  Result.addStatus(variantOf(T, Step));
  for (const std::string &File : inputsOf(T, Step))
    Result.addStatus(File);
  for (const std::string &ID : Step.Parts)
    if (const BuildStep *Part = T.Steps.find(ID))
      Result.add(Part->Key).addStatus(variantOf(T, *Part));
  return Result;
}

Error pgo::makeVariants(Treatments &T, ArrayRef<const BuildStep *> Steps,
                        unsigned Jobs, function_ref<void(size_t)> OnWork) {
  std::vector<ProcessSpec> Specs;
  for (const BuildStep *Step : Steps) {
    if (stampVariant(T, *Step).isCurrent())
      continue;
    ProcessSpec &Spec = Specs.emplace_back();
    Spec.Args = {toolPath(), "shim", "--replay=" + Step->id(),
                 "--plan=" + T.P.Directory, T.StateDirectory};
    // The build may have removed a directory of its own.
    if (sys::fs::is_directory(Step->Directory))
      Spec.Directory = Step->Directory;
    Spec.Environment = Step->Environment;
  }
  if (Specs.empty())
    return Error::success();
  if (OnWork)
    OnWork(Specs.size());
  auto Results = ProcessSet().run(Specs, Jobs);
  if (!Results)
    return Results.takeError();
  // The compiler's own warnings have been shown once.
  for (const ProcessResult &Result : *Results)
    if (!Result.succeeded() || StringRef(Result.Tail).contains("llvm-pgo: "))
      errs() << Result.Tail;
  return Error::success();
}

void pgo::removeVariants(StringRef StateDirectory, ArrayRef<std::string> IDs) {
  if (IDs.empty())
    return;
  StringSet<> Removed(from_range, IDs);
  std::vector<std::string> Plans = listFiles(StateDirectory, "");
  Plans.emplace_back(StateDirectory);
  for (const std::string &Plan : Plans)
    for (const std::string &File : listFiles(pathIn(Plan, "variants"), ""))
      if (Removed.contains(sys::path::stem(File)) && sys::fs::remove(File))
        std::ignore = sys::fs::remove_directories(File);
}

/// The variant must be of the same code as the user's object.
static Expected<bool> replayCompile(Treatments &T, const BuildStep &Step) {
  BuildCommand Command =
      withoutSideOutputs(Step.Command).withValue("-o", variantOf(T, Step));
  Command.MarkerPosition = Command.Args.size() - 1;
  Command = Command.with({"-MD", "-MF", depfileOf(T, Step), "-MT", "variant"});
  Plan P = T.P;
  if (T.of(Step).empty())
    P.Step = Stage::Plain;
  Expected<bool> Compiled = compile(P, Command);
  if (!Compiled || !*Compiled)
    return Compiled;
  if (auto File = findEditedSince(Step.Started, inputsOf(T, Step))) {
    reportNote(*File + " has changed since the build compiled " +
               Command.source());
    return false;
  }
  return true;
}

static Expected<bool> replayLink(Treatments &T, BuildStep Step) {
  BuildCommand Command =
      withoutSideOutputs(Step.Command).withValue("-o", variantOf(T, Step));
  // The build may have deleted an object, or changed it.
  for (std::string &Word : Command.Args)
    if (auto It = Step.Named.find(Word);
        It != Step.Named.end() && keyOfOutput(Word) != It->second)
      if (const BuildStep *Maker = T.Steps.makerOf(It->second))
        Word = T.Steps.copyOfObject(*Maker);
  return runWithVariants(T, Step, Command);
}

Error pgo::replay(Treatments &T, const BuildStep &Step) {
  if (Error E = makeDirectory(directoryOf(T, Step)))
    return E;
  // Two links may want one variant at once.
  return withFileLock(directoryOf(T, Step) + ".lock", [&]() -> Error {
    if (stampVariant(T, Step).isCurrent())
      return Error::success();
    Expected<bool> Made = Step.Kind == BuildStep::Compile
                              ? replayCompile(T, Step)
                              : replayLink(T, Step);
    if (Made && *Made)
      return stampVariant(T, Step).save();
    std::ignore = sys::fs::remove(variantOf(T, Step));
    if (!Made)
      return Made.takeError();
    reportWarning(Step.output() + " is left as it is, as its command cannot " +
                      "be repeated after the build",
                  "if the build is out of date, clean it and start again");
    return Error::success();
  });
}

/// \p Command with paths for the static libraries that -l finds through -L, as
/// only those that are named can be replaced.
static BuildCommand namingArchives(BuildCommand Command) {
  LinkOptions Options(Command.Args);
  std::vector<std::string> Directories;
  for (auto [Index, Word] : enumerate(Command.Args))
    if (StringRef Path = Word; Path.consume_front("-L"))
      Directories.emplace_back(Path.empty() && Index + 1 != Command.Args.size()
                                   ? StringRef(Command.Args[Index + 1])
                                   : Path);
  bool IsStatic = Options.has("-static") || Options.has("-static-pie");
  bool Changed = false;
  for (LinkWord &Word : Options.Words) {
    IsStatic = Word.is("-Bstatic") || (IsStatic && !Word.is("-Bdynamic"));
    StringRef Name = Word.Text;
    if (!Name.consume_front("-l") || Name.empty())
      continue;
    bool IsExact = Name.consume_front(":");
    for (const std::string &Directory : Directories) {
      std::string Path =
          pathIn(Directory, IsExact ? Name : "lib" + Name + ".a");
      if (!IsStatic && !IsExact &&
          sys::fs::exists(pathIn(Directory, "lib" + Name + ".so")))
        break;
      if (!sys::fs::exists(Path))
        continue;
      if (StringRef(Path).ends_with(".a")) {
        Word = {Path, Word.IsForLinker, /*IsInput=*/true};
        Changed = true;
      }
      break;
    }
  }
  if (Changed)
    Command.Args = Options.args();
  return Command;
}

static Expected<bool> runAsItIs(BuildCommand Command) {
  if (sys::path::filename(Command.Programs.back()).contains("objcopy"))
    erase(Command.Args, "-o");
  Expected<Outcome> Result = Command.run();
  if (!Result)
    return Result.takeError();
  return Result->show();
}

static Expected<bool> runLink(Treatments &T, const BuildStep &Step,
                              BuildCommand Command) {
  Command.MarkerPosition = Command.Args.size();
  std::string Name = T.nameOf(Step);
  if (!isTimed(T.P.Step))
    return linkForTraining(T.P, Name, Command);
  if (!T.isChosen(Step) && !hasOwnLTO(Command.Args))
    return runAsItIs(Command);
  if (!T.getsBolt(Step))
    return link(T.P, Name, Command);

  // BOLT has to train the file, which must wait until the build has ended. The
  // link is then run again, so that the project's later steps get the result.
  append_range(Command.Args, boltLinkFlags());
  Expected<bool> Linked = linkForTraining(T.P, Name, Command);
  if (!Linked || !*Linked)
    return Linked;
  if (Error E = makeDirectory(sys::path::parent_path(T.beforeBolt(Step))))
    return E;
  if (Error E = copyProgram(Command.output(), T.beforeBolt(Step)))
    return E;
  if (T.stampBolt(Step).isCurrent())
    if (Error E = copyProgram(T.afterBolt(Step), Command.output()))
      return E;
  return true;
}

Expected<bool> pgo::runWithVariants(Treatments &T, BuildStep &Step,
                                    BuildCommand Command) {
  BuildCommand Naming = namingArchives(Command);
  LinkInputs Inputs(LinkOptions(Naming.Args), ObjectStore(T.P.Directory));
  std::vector<const BuildStep *> Outdated;
  std::vector<LinkObject *> Replaced;
  Step.Parts.clear();
  for (LinkObject &Object : Inputs.Objects) {
    const BuildStep *Part = T.Steps.makerOf(keyOfOutput(Object.Bytes));
    // objcopy may be given what it has made before.
    if (!Part || Part->id() == Step.id())
      continue;
    Step.Parts.push_back(Part->id());
    if (!Object.IsMember)
      Step.Named[Object.Word] = Part->Key;
    if (T.isOutdated(*Part)) {
      Outdated.push_back(Part);
      Replaced.push_back(&Object);
    }
  }
  Step.Treatment = T.of(Step);
  Step.IsPlain = Step.Treatment.empty();
  if (Step.IsPlain && Outdated.empty() && T.ships())
    return runAsItIs(Command);

  if (Error E = makeVariants(T, Outdated, /*Jobs=*/1))
    return E;
  for (auto [Part, Object] : zip_equal(Outdated, Replaced))
    if (sys::fs::exists(variantOf(T, *Part)))
      Object->Replacement = variantOf(T, *Part);
  ScratchDirectory Scratch(directoryOf(T, Step) + ".inputs");
  if (Error E = Inputs.replaceIn(Naming, Scratch.path()).moveInto(Command))
    return E;
  return Step.Kind == BuildStep::Link ? runLink(T, Step, Command)
                                      : runAsItIs(Command);
}
