//===- Link.cpp - The driver in front of the linker -----------------------===//
//
// A link that fails is tried again with less of ours in it: first without LTO,
// and then with plain objects in place of those that the linker complains of.
//
//===----------------------------------------------------------------------===//

#include "Driver/Link.h"
#include "Driver/CountingFlags.h"
#include "Driver/LTOCache.h"
#include "Driver/LinkHazards.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

const char pgo::NarrowingSwitches[] =
    "to narrow it down, give add_pgo_target PASSES off, then LTO off, then "
    "EXCLUDE with one library at a time (llvm-pgo build: --passes=off, "
    "--lto=off, --exclude)";

namespace {
class Linker {
public:
  Linker(const Plan &P, StringRef Target, const BuildCommand &Plain)
      : P(P), Target(Target), Plain(Plain), Options(Plain.Args),
        Inputs(Options, ObjectStore(P.Directory)),
        Scratch(P.path("links/" + Target)) {}

  Expected<bool> run();

private:
  bool mayDropCounters() const;
  Expected<Outcome> linkWith(ArrayRef<std::string> Flags,
                             ArrayRef<std::string> LastFlags = {});
  Expected<Outcome> linkWithLTO(bool IsOwn);
  Expected<bool> replaceWithPlain(const Outcome &Failure);
  Expected<Outcome> fallBack(Outcome Failure);

  const Plan &P;
  StringRef Target;
  const BuildCommand &Plain;
  LinkOptions Options;
  LinkInputs Inputs;
  std::string Scratch;
};
} // namespace

static bool isReplaced(const LinkObject &Object) {
  return !Object.Replacement.empty();
}

/// GNU ld keeps the whole table of counters, and with it the functions that the
/// project has it drop, which may call what does not exist. The option against
/// that would also drop tables of the project's own.
bool Linker::mayDropCounters() const {
  return P.counts() && Options.has("-gc-sections") &&
         none_of(Inputs.Objects, [](const LinkObject &Object) {
           return any_of(Object.Summary.Undefined, [](StringRef Name) {
             return (Name.starts_with("__start_") ||
                     Name.starts_with("__stop_")) &&
                    !Name.contains("__llvm_");
           });
         });
}

/// \p Flags are those for LTO, if the link is to run that.
Expected<Outcome> Linker::linkWith(ArrayRef<std::string> Flags,
                                   ArrayRef<std::string> LastFlags) {
  bool RunsLTO = !Flags.empty();
  BuildCommand Command = Plain.with(Flags);
  // Recordings, and copies of what is trained, are known by the build ID.
  if (P.Step != Stage::Plain && (P.IsSampled || !isTimed(P.Step)))
    Command = Command.with({"-Wl,--build-id"});
  append_range(Command.Args, LastFlags);
  if (any_of(Inputs.Objects, isReplaced))
    if (Error E = Inputs.replaceIn(Command, Scratch).moveInto(Command))
      return E;
  auto Run = [&](const BuildCommand &Link) {
    return RunsLTO ? runWithLTOCache(P, Link) : Link.run();
  };
  if (mayDropCounters()) {
    // Not every linker has it.
    BuildCommand Dropping = Command;
    Dropping.Args.emplace_back("-Wl,-z,start-stop-gc");
    if (Expected<Outcome> Result = Run(Dropping); !Result || Result->Succeeded)
      return Result;
  }
  return Run(Command);
}

Expected<Outcome> Linker::linkWithLTO(bool IsOwn) {
  std::vector<std::string> Flags;
  if (Error E = readResponseFile(P.path("link.rsp")).moveInto(Flags))
    return E;
  if (IsOwn)
    erase_if(Flags, [](StringRef Flag) { return Flag.starts_with("-flto"); });
  append_range(Flags, flagsToKeepVariables(Options, Inputs));
  // The plug-in has given each module its name in the profile.
  if (P.namesModules() && !P.IsSampled)
    Flags.insert(
        Flags.end(),
        {"-Xlinker", "-plugin-opt=-static-func-full-module-prefix=true"});

  // LLVM's linker plug-in cannot be told not to warn of a stale function.
  auto IsOfStaleness = [](StringRef Line) {
    return Line.contains("function control flow change detected");
  };
  std::vector<std::string> Last;
  if (P.Step == Stage::CSGenerate && !P.Plugin.empty())
    Last = lastCountingFlags(Plain.Programs.back(), Plain.Args);
  Expected<Outcome> Result = linkWith(Flags, Last);
  if (!Result || !Result->takeLines(IsOfStaleness) || Result->Succeeded)
    return Result;
  Last.emplace_back("-Wl,--no-fatal-warnings");
  Result = linkWith(Flags, Last);
  if (Result)
    Result->takeLines(IsOfStaleness);
  return Result;
}

/// Returns whether \p Failure names an object of ours that is not plain yet.
Expected<bool> Linker::replaceWithPlain(const Outcome &Failure) {
  bool Replaced = false;
  for (auto [Index, Object] : enumerate(Inputs.Objects)) {
    auto IsNamed = [&, &Object = Object](StringRef Before) {
      return StringRef(Failure.Messages)
          .contains((Before + Object.fileName()).str());
    };
    if (!Object.Stored || isReplaced(Object) ||
        none_of(ArrayRef<StringRef>{"/", "(", " "}, IsNamed))
      continue;
    std::string Path =
        pathIn(Scratch, "plain-" + Twine(Index) + "-" + Object.fileName());
    Expected<Outcome> Compiled = Object.Stored->Plain.withValue("-o", Path)
                                     .withValue("-MF", Path + ".d")
                                     .run(Object.Stored->Directory);
    if (!Compiled)
      return Compiled.takeError();
    if (Compiled->Succeeded)
      Object.Replacement = Path;
    Replaced |= Compiled->Succeeded;
  }
  return Replaced;
}

// Some code links only if it is inlined as in the plain build, such as a C99
// inline function with no external definition.
Expected<Outcome> Linker::fallBack(Outcome Failure) {
  for (Outcome Latest = Failure; !Latest.Succeeded;) {
    Expected<bool> Replaced = replaceWithPlain(Latest);
    if (!Replaced)
      return Replaced.takeError();
    if (!*Replaced)
      break;
    if (Error E = linkWith({}).moveInto(Latest))
      return E;
    if (!Latest.Succeeded)
      continue;
    for (const LinkObject &Object :
         make_filter_range(Inputs.Objects, isReplaced))
      reportWarning(Object.Stored->Plain.source() + " goes into " + Target +
                    " as in the plain build, as the link otherwise fails:\n  " +
                    Failure.cause());
    return Latest;
  }
  return Failure;
}

Expected<bool> Linker::run() {
  if (Error E = makeDirectory(Scratch, /*Empty=*/true))
    return E;
  bool IsOwn = hasOwnLTO(Plain.Args);
  if (!IsOwn)
    if (Error E = writeFileIfChanged(pathIn(Scratch, "notes"),
                                     chooseTwins(Options, Inputs)))
      return E;
  // lld runs LTO on bitcode without being asked.
  IsOwn |= any_of(Inputs.Objects, [](const LinkObject &Object) {
    return Object.Stored && Object.Summary.IsBitcode;
  });

  std::optional<Outcome> WithLTO;
  if (any_of(Inputs.Objects, isReplaced) ||
      (IsOwn && P.Step != Stage::Plain &&
       optionToLeaveAlone(Plain.Args).empty())) {
    if (Error E = linkWithLTO(IsOwn).moveInto(WithLTO))
      return E;
    if (WithLTO->Succeeded)
      return WithLTO->show();
    for (LinkObject &Object : Inputs.Objects)
      Object.Replacement.clear();
  }
  Expected<Outcome> Result = linkWith({});
  if (Result && Result->Succeeded && WithLTO)
    reportWarning(Target + " is linked without LTO of ours, as it otherwise " +
                  "fails:\n  " + WithLTO->cause());
  if (Result && !Result->Succeeded)
    Result = fallBack(*Result);
  if (!Result)
    return Result.takeError();
  if (Result->show())
    return true;
  if (readsProfile(P.Step))
    reportNote(Twine("if ") + Target +
               " links without a profile: " + NarrowingSwitches);
  return false;
}

Expected<bool> pgo::link(const Plan &P, StringRef Target,
                         const BuildCommand &Plain) {
  return Linker(P, Target, Plain).run();
}
