//===- Planning.cpp - Writing the driver's plan for a stage ---------------===//

#include "Loop/Planning.h"
#include "Analysis/CompilerProfile.h"
#include "Driver/CounterRuntime.h"
#include "Driver/HotFunctions.h"
#include "Driver/Namesakes.h"
#include "Driver/Toolchain.h"
#include "Loop/Builder.h"
#include "Loop/Transcript.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "Support/Stamp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

// Every build needs the answer, and the compiler is slow to ask.
Expected<std::string> pgo::findPlugin(const Group &G) {
  auto StampFor = [&](StringRef Answer) {
    return Stamp(G.path("plugin.stamp"))
        .addAll(G.Compiler)
        .addStatus(G.Compiler[0])
        .addStatus(toolPath())
        .add(Answer);
  };
  for (const std::string &Answer : {Toolchain::pluginPath(), std::string()})
    if (StampFor(Answer).isCurrent())
      return Answer;
  Expected<std::string> Answer = Toolchain(G.Compiler).usablePlugin();
  if (Answer)
    if (Error E = StampFor(*Answer).save())
      return E;
  return Answer;
}

StringRef pgo::directoryFor(const Group &G, Stage Step) {
  // A search keeps a training build of each kind.
  return G.Wanted.tunes() && isSampling(G.Chosen.Method) &&
                 Step == Stage::Generate
             ? nameOf(G.Chosen.Method)
             : nameOf(Step);
}

static constexpr StringLiteral JoinedProfile = "joined.profile";

std::string pgo::asNamedIn(StringRef Directory, StringRef Profile) {
  std::string Joined = pathIn(Directory, JoinedProfile);
  return sys::fs::exists(Joined) ? Joined : Profile.str();
}

std::string pgo::trainingNotes(const Group &G) {
  return G.path(directoryFor(G, Stage::Generate) + ".notes");
}

/// Decides for the files that the training build has listed in \p Trained. With
/// no such build, the driver lists each file's functions itself.
static Error chooseFiles(Plan &P, StringRef Profile, ArrayRef<Notes> Trained) {
  Expected<HotFunctions> Hot = HotFunctions::ofProfile(Profile);
  if (!Hot)
    return Hot.takeError();
  FileChoices Choices;
  for (const Notes &File : Trained)
    Hot->choose(File, Choices[File.Source]);
  P.HasAllChoices = !Choices.empty();
  if (Error E = Hot->save(P))
    return E;
  return saveChoices(P.Directory, Choices);
}

/// Haste saves about a fifth of the time to compile. It pays if the code may
/// run twice as long for that.
static bool isHasteWorthwhile(const Group &G, ArrayRef<Notes> Trained) {
  std::optional<Transcript> First =
      expectedToOptional(Transcript::read(G.transcriptFile()));
  if (!First)
    return false;
  double Running = 0, Compiling = 0;
  for (const RunOutput &Run : First->Runs)
    Running += Run.Seconds;
  for (const Notes &File : Trained)
    if (unsigned Milliseconds; to_integer(File.Milliseconds, Milliseconds))
      Compiling += Milliseconds / 1000.0;
  return Running < Compiling / 5;
}

Error pgo::writePlan(const Group &G, StringRef Directory, Stage Step,
                     StringRef Profile) {
  Plan P;
  P.Directory = Directory;
  if (Error E = findPlugin(G).moveInto(P.Plugin))
    return E;
  bool IsOuter = Directory == G.Directory;
  bool IsCheckedIn = IsOuter && !G.Wanted.CheckedInProfile.empty();
  P.WatchesEdits = IsOuter && !IsCheckedIn && Step == Stage::Use &&
                   G.Wanted.Retrain == Retraining::Auto;
  P.TracesMatching =
      IsCheckedIn || (P.WatchesEdits && !isSampling(G.Chosen.Method));
  std::string Trained =
      !IsCheckedIn && readsProfile(Step) ? trainingNotes(G) : "";
  auto StampFiles = [&] {
    Stamp Result(P.path("plan.stamp"));
    Result.add(G.Builds->description()).add(nameOf(Step));
    Result.add(formatTuning(G.Chosen.Method, G.Chosen.Tuned));
    Result.addStatus(Trained).add(P.WatchesEdits ? "watches" : "");
    for (const std::string &File : counterRuntimeSources())
      Result.addStatus(File);
    for (const std::string &File : P.files())
      Result.addStatus(File);
    return Result.addStatus(toolPath()).addStatus(P.Plugin).addStatus(Profile);
  };
  if (StampFiles().isCurrent())
    return Error::success();

  FlagOptions Opts;
  Opts.Method = G.Chosen.Method;
  P.IsSampled = isSampling(G.Chosen.Method);
  Opts.Step = P.Step = Step;
  Opts.LoadablePlugin = P.Plugin;
  Opts.LTO = G.Wanted.LTO;
  Opts.Tuned = G.Chosen.Tuned;
  Opts.KeepsSections = G.HasLinkerScript;
  Opts.TraceMatching = P.TracesMatching;
  Opts.MarksColdFiles = IsCheckedIn;
  // The first counters go in long before LTO, which would only cost time.
  P.WantsLTO =
      G.Wanted.LTO != LTOKind::Off && (!P.counts() || readsProfile(Step));
  P.KeepsDepfiles = !G.Builds->followsDepfiles();
  if (!P.KeepsDepfiles)
    P.SharedObjects = G.path("plain-objects");
  P.Compilers = G.CompilerPaths;
  P.Roots = G.Builds->roots(Directory);
  if (P.counts()) {
    Opts.CounterRuntime = P.CounterRuntime = P.path("counters.o");
    if (Error E = buildCounterRuntime(
            G.Compiler, P.CounterRuntime,
            Step == Stage::Annotate ? "" : P.path("samples")))
      return E;
  }
  if (readsProfile(Step)) {
    std::ignore = sys::fs::remove(P.path(JoinedProfile));
    if (P.IsSampled && P.Plugin.empty())
      if (Error E = joinNamesakes(Profile, P.path(JoinedProfile)).takeError())
        return E;
    std::string Named = asNamedIn(Directory, Profile);
    std::vector<Notes> Files = Notes::readList(Trained);
    Opts.IsHasty = Step == Stage::CSGenerate && isHasteWorthwhile(G, Files);
    if (Error E = chooseFiles(P, Named, Files))
      return E;
    // Cold files are not among the choices.
    bool IsForOneFile = readChoices(Directory).size() == 1;
    if (Error E = prepareForCompiler(Named, P.compilerProfile(), IsForOneFile))
      return E;
    Opts.setInputs(P.compilerProfile(),
                   G.Wanted.Passes == PassChoice::On ? P.Plugin : "");
  }
  if (Error E = P.save(Opts))
    return E;
  return StampFiles().save();
}

Expected<bool> pgo::separateNamesakes(const Product &Built, Mode Method) {
  FileChoices Old = readChoices(Built.Directory);
  FileChoices New = findNamesakes(Notes::readEach(Built.Objects), Method);
  bool Removed = false;
  for (const std::string &Object : Built.Objects)
    if (std::optional<Notes> File = Notes::read(Object))
      if (!New[File->Source].namesAlike(Old[File->Source]))
        Removed |= !sys::fs::remove(Object, /*IgnoreNonExisting=*/false);
  if (Error E = saveChoices(Built.Directory, New))
    return E;
  return Removed;
}

std::string pgo::optionLeavingAllAlone(const Product &Built) {
  std::string Option;
  for (const std::string &Object : Built.Objects) {
    if (std::optional<Notes> File = Notes::read(Object)) {
      Option = File->LeftAloneFor;
      if (Option.empty())
        break;
    }
  }
  return Option;
}
