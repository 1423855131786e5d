//===- Flags.cpp - llvm-pgo flags -----------------------------------------===//

#include "Commands/Command.h"
#include "Commands/SpelledValues.h"
#include "Driver/CounterRuntime.h"
#include "Driver/CountingFlags.h"
#include "Driver/Toolchain.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Process.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runFlags();
static Command Flags("flags",
                     "Print compile and link flags, for any build system",
                     runFlags, Command::TakesCommand);

static cl::opt<Mode> Method("mode", cl::desc("How to profile (default cs)"),
                            SpelledValues<Mode>(), cl::init(Mode::CS),
                            cl::sub(Flags), cl::cat(toolOptions()));
static cl::opt<Stage> Step("stage", cl::Required, cl::desc("Which build"),
                           SpelledValues<Stage>(), cl::sub(Flags),
                           cl::cat(toolOptions()));
static cl::opt<LTOKind> LTO("lto",
                            cl::desc("Link-time optimization (default thin)"),
                            SpelledValues<LTOKind>(), cl::init(LTOKind::Thin),
                            cl::sub(Flags), cl::cat(toolOptions()));
static cl::opt<PassChoice>
    Passes("passes", cl::desc("Our own compiler passes (default on)"),
           SpelledValues<PassChoice>(), cl::init(PassChoice::On),
           cl::sub(Flags), cl::cat(toolOptions()));
static cl::opt<std::string>
    ProfileFile("profile", cl::value_desc("file"),
                cl::desc("The profile that cs-generate and use read"),
                cl::sub(Flags), cl::cat(toolOptions()));
static cl::opt<std::string> Counts(
    "counts", cl::value_desc("dir"), cl::init("pgo-counts"),
    cl::desc("Where an instrumented program counts (default pgo-counts). Its "
             "runtime is compiled into there, by the compiler after -- or else "
             "the newest clang"),
    cl::sub(Flags), cl::cat(toolOptions()));
static cl::opt<bool> Compile("compile",
                             cl::desc("Print only the compile flags"),
                             cl::sub(Flags), cl::cat(toolOptions()));
static cl::opt<bool> Archive(
    "archive",
    cl::desc(
        "Like --compile, for a static library that must also link without LTO"),
    cl::sub(Flags), cl::cat(toolOptions()));
static cl::opt<bool> Link("link", cl::desc("Print only the link flags"),
                          cl::sub(Flags), cl::cat(toolOptions()));

static Error provideRuntime(FlagOptions &Opts) {
  std::vector<std::string> Compiler = commandWords();
  if (Compiler.empty())
    if (Error E = Toolchain::findClang().moveInto(Compiler.emplace_back()))
      return E;
  std::string Directory = absolutePath(Counts);
  if (Error E = createCountsDirectory(Directory))
    return E;
  Opts.CounterRuntime = pathIn(Directory, nameOf(Opts.Step) + ".o");
  return buildCounterRuntime(Compiler, Opts.CounterRuntime,
                             Opts.Step == Stage::Annotate ? "" : Directory);
}

static Error runFlags() {
  FlagOptions Opts;
  Opts.Method = Method;
  Opts.Step = Step;
  Opts.LTO = LTO;
  if (Method == Mode::Tune)
    return makeError("mode tune searches by building, so it has no flags",
                     "use add_pgo_target or 'llvm-pgo build', or another mode");
  if (Step == Stage::CSGenerate && Method != Mode::CS)
    return makeError("only mode cs has the stage cs-generate");
  if (Opts.readsProfile() == ProfileFile.empty())
    return makeError("stage " + nameOf(Opts.Step) +
                     (ProfileFile.empty() ? " needs" : " takes no") +
                     " --profile");
  if (!commandWords().empty() && (Opts.counts() || Opts.readsProfile()))
    if (Error E = Toolchain(commandWords())
                      .usablePlugin()
                      .moveInto(Opts.LoadablePlugin))
      return E;
  if (Opts.readsProfile())
    Opts.setInputs(absolutePath(ProfileFile),
                   Passes == PassChoice::On ? Opts.LoadablePlugin : "");
  bool All = !Compile && !Archive && !Link;
  if (Opts.counts() && (All || Link))
    if (Error E = provideRuntime(Opts))
      return E;

  BuildFlags Table = flagsFor(Opts);
  std::vector<std::string> Words;
  if (All || Compile || Archive)
    append_range(Words, Table.Compile);
  if (Archive)
    append_range(Words, Table.Archive);
  if (All || Link)
    append_range(Words, Table.Link);
  if ((All || Link) && Step == Stage::CSGenerate && LTO != LTOKind::Off &&
      !Opts.LoadablePlugin.empty()) {
    ArrayRef<std::string> Command = commandWords();
    append_range(Words, lastCountingFlags(compilerIn(Command), Command));
  }
  outs() << quoteCommand(Words) << '\n';
  return Error::success();
}
