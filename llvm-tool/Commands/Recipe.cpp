//===- Recipe.cpp - llvm-pgo recipe ---------------------------------------===//
//
// The recipes for Make and Meson keep the profile in a file, which only their
// target pgo-train writes. Their other builds are the user's own, with the shim
// in front of the compiler.
//
//===----------------------------------------------------------------------===//

#include "Builders/InPlace/NinjaRules.h"
#include "Builders/InPlace/Shims.h"
#include "Commands/Command.h"
#include "Commands/InPlaceLoop.h"
#include "Commands/SpelledValues.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runRecipe();
static Command Recipe("recipe", "For the Make and Meson recipes: plan or train",
                      runRecipe, Command::TakesCommand);

namespace {
enum class Action { Plan, Attach, Train };
} // namespace

static cl::opt<Action> Chosen(
    "action", cl::Required, cl::desc("What to do"),
    cl::values(clEnumValN(Action::Plan, "plan",
                          "Write the plan, and touch its stamp if it is new"),
               clEnumValN(Action::Attach, "attach",
                          "Have build.ninja compile by the plan"),
               clEnumValN(Action::Train, "train", "Run the whole loop")),
    cl::sub(Recipe), cl::cat(toolOptions()));
static cl::opt<std::string> SourceDir("source-dir", cl::init("."),
                                      cl::desc("The project's top directory"),
                                      cl::sub(Recipe), cl::cat(toolOptions()));
static cl::opt<std::string> BinaryDir("binary-dir", cl::init("."),
                                      cl::desc("Where the build runs"),
                                      cl::sub(Recipe), cl::cat(toolOptions()));
static cl::opt<std::string> Directory("dir", cl::Required,
                                      cl::desc("Where below that our files go"),
                                      cl::sub(Recipe), cl::cat(toolOptions()));
static cl::opt<std::string> ModeName("mode", cl::init("cs"),
                                     cl::desc("How to profile, or off"),
                                     cl::sub(Recipe), cl::cat(toolOptions()));
static cl::opt<LTOKind> LTO("lto", cl::desc("Link-time optimization"),
                            SpelledValues<LTOKind>(), cl::sub(Recipe),
                            cl::cat(toolOptions()));
static cl::opt<std::string> ProfileFile("profile", cl::desc("The profile"),
                                        cl::sub(Recipe),
                                        cl::cat(toolOptions()));
static cl::opt<unsigned> Rate("rate", cl::desc("Samples for each CPU second"),
                              cl::sub(Recipe), cl::cat(toolOptions()));
static cl::list<std::string>
    Compiler("compiler", cl::OneOrMore,
             cl::desc("A word of the compiler's command"), cl::sub(Recipe),
             cl::cat(toolOptions()));
static cl::list<std::string> BuildWords("build",
                                        cl::desc("A word of the build command"),
                                        cl::sub(Recipe),
                                        cl::cat(toolOptions()));
static cl::list<std::string> Binaries("binary",
                                      cl::desc("A program or library to train"),
                                      cl::sub(Recipe), cl::cat(toolOptions()));

static Expected<InPlaceRequest> makeRequest() {
  std::optional<Mode> Method =
      ModeName == "off" ? Mode::CS : parseName<Mode>(ModeName);
  if (!Method || Method == Mode::Tune)
    return makeError("unknown mode '" + ModeName + "'",
                     "use cs, instr, autofdo, csspgo or off");
  InPlaceRequest Request;
  Project &Commands = Request.Commands;
  Commands.Opts.SourceDir = absolutePath(SourceDir);
  Commands.Opts.Make = quoteCommand(BuildWords);
  Commands.Opts.IsConfigured = true;
  Commands.WorkDir = Commands.BinaryDir = realPath(".");
  Commands.StateDirectory = realPath(Directory);
  Request.Wanted.Method = *Method;
  Request.Wanted.LTO = LTO;
  Request.Wanted.CheckedInProfile = absolutePath(
      ProfileFile.empty() ? pathIn(Directory, ModeName + ".profile")
                          : ProfileFile);
  Request.Given.ReplacesOthers = false;
  Request.Given.ChoosesAllLinks = true;
  Request.Retraining = "the build's target pgo-train";
  return Request;
}

static std::string stampFile() { return pathIn(Directory, "flags.stamp"); }

static Error plan(InPlaceRequest Request) {
  // The compiler must not be found among the shims.
  leaveShims(Directory);
  if (Error E = makeDirectory(Directory))
    return E;
  std::string Digest;
  if (Error E = Compilers::named(Compiler).moveInto(Request.Clang)) {
    std::string Cause = explain(std::move(E));
    if (ModeName != "off")
      reportWarning("building without a profile: " + StringRef(Cause).rtrim());
    std::ignore = sys::fs::remove(pathIn(Directory, "settings"));
    return writeFileIfChanged(stampFile(), "");
  }
  bool IsPlain =
      ModeName == "off" || !sys::fs::exists(Request.Wanted.CheckedInProfile);
  if (Error E = planInPlace(Request, IsPlain).moveInto(Digest))
    return E;
  auto Old = MemoryBuffer::getFile(stampFile());
  if (IsPlain && ModeName != "off" && (!Old || (*Old)->getBuffer() != Digest))
    reportProgress("no profile yet: build the target pgo-train");
  return writeFileIfChanged(stampFile(), Digest);
}

static Error train(InPlaceRequest Request) {
  if (ModeName == "off")
    return makeError("there is nothing to train in a build without PGO");
  if (commandWords().empty())
    return makeError("no training command", "give one after --");
  if (Error E = Compilers::named(Compiler).moveInto(Request.Clang))
    return E;
  Workload &Training = Request.Runs.Training.emplace_back();
  Training.Command.Args = commandWords();
  Training.Command.Directory = Request.Commands.BinaryDir;
  Request.Given.Targets = Binaries;
  Request.Runs.SampleRate = Rate;
  Request.Force = Forced::Training;
  if (Error E = makeDirectory(Directory))
    return E;
  if (Error E = sys::fs::exists(stampFile())
                    ? Error::success()
                    : writeFileIfChanged(stampFile(), ""))
    return E;
  if (Error E = buildInPlace(Request))
    return E;

  // The loop has made what the new plan changes, so the stamp keeps its time.
  std::optional<sys::TimePoint<>> Time = modificationTime(stampFile());
  if (Error E = plan(Request))
    return E;
  setModificationTime(stampFile(), Time.value_or(LongAgo));
  return Error::success();
}

static Error runRecipe() {
  if (std::error_code EC = sys::fs::set_current_path(BinaryDir))
    return createFileError(BinaryDir, EC);
  if (Chosen == Action::Attach)
    return attachToNinja("build.ninja", realPath(Directory), stampFile());
  // The builds that the loop itself runs have their plan.
  if (Chosen == Action::Plan && getenv(PhaseVariable))
    return Error::success();
  Expected<InPlaceRequest> Request = makeRequest();
  if (!Request)
    return Request.takeError();
  return Chosen == Action::Plan ? plan(*Request) : train(*Request);
}
