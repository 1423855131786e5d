//===- Plan.cpp - What the loop tells the driver --------------------------===//

#include "Driver/Plan.h"
#include "Driver/BuildCommand.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "Support/Stamp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr Rung Rungs[] = {Rung::Twinned, Rung::Native, Rung::Cautious,
                                 Rung::Cold};

FileChoices pgo::readChoices(StringRef PlanDirectory) {
  FileChoices Choices;
  consumeError(
      readRecords(pathIn(PlanDirectory, "choices"), [&](const Record &R) {
        unsigned Heat = 0;
        to_integer(R[1], Heat);
        Choices[R[0].str()] = {FileChoice::HeatKind(Heat), R[2] == "1",
                               R.from(3)};
      }));
  return Choices;
}

Error pgo::saveChoices(StringRef PlanDirectory, const FileChoices &Choices) {
  RecordWriter Out;
  for (const auto &[Source, Choice] : Choices)
    if (Choice.Heat != FileChoice::Cold || !Choice.namesAlike({}))
      Out.add("file") << Source << utostr(Choice.Heat)
                      << utostr(Choice.IsQualified) << Choice.Namesakes;
  return Out.save(pathIn(PlanDirectory, "choices"));
}

static constexpr std::pair<StringLiteral, std::string Plan::*> Texts[] = {
    {"plugin", &Plan::Plugin},
    {"runtime", &Plan::CounterRuntime},
    {"shared-objects", &Plan::SharedObjects}};
static constexpr std::pair<StringLiteral, bool Plan::*> Switches[] = {
    {"sampled", &Plan::IsSampled},
    {"lto", &Plan::WantsLTO},
    {"all-choices", &Plan::HasAllChoices},
    {"trace", &Plan::TracesMatching},
    {"watches-edits", &Plan::WatchesEdits},
    {"keeps-depfiles", &Plan::KeepsDepfiles}};
static constexpr std::pair<StringLiteral, std::vector<std::string> Plan::*>
    Lists[] = {{"compilers", &Plan::Compilers}, {"roots", &Plan::Roots}};

Expected<Plan> Plan::read(StringRef Directory) {
  Plan P;
  P.Directory = Directory;
  if (Error E = readRecords(P.path("plan"), [&](const Record &R) {
        if (R.Key == "stage")
          P.Step = parseName<Stage>(R[0]).value_or(P.Step);
        for (auto [Key, Text] : Texts)
          if (Key == R.Key)
            P.*Text = R[0];
        for (auto [Key, Switch] : Switches)
          P.*Switch |= Key == R.Key;
        for (auto [Key, List] : Lists)
          if (Key == R.Key)
            P.*List = R.from(0);
      }))
    return E;
  return P;
}

/// A project that asks for LTO itself gets exactly its own, and fat objects are
/// ours to split.
static std::vector<std::string> withoutLTO(std::vector<std::string> Flags) {
  erase_if(Flags, [](StringRef Flag) {
    return Flag == "-fno-lto" || Flag == "-ffat-lto-objects";
  });
  return Flags;
}

static std::vector<std::string> compileFlags(FlagOptions Opts, Rung R) {
  if (R == Rung::Cold && Opts.IsHasty) {
    std::vector<std::string> Words;
    for (StringRef Option : hastyOptions())
      append_values(Words, "-mllvm", Option.str());
    return Words;
  }
  if (R == Rung::Cold)
    return Opts.MarksColdFiles ? samplingMarks(Opts.Method)
                               : std::vector<std::string>();
  if (R != Rung::Twinned)
    Opts.LTO = LTOKind::Off;
  Opts.DependsOnProfile = false;
  Opts.IsCautious = R == Rung::Cautious;
  BuildFlags Flags = flagsFor(Opts);
  std::vector<std::string> Words = withoutLTO(Flags.Compile);
  append_range(Words, Flags.Archive);
  return Words;
}

Error Plan::save(const FlagOptions &Opts) const {
  std::ignore = sys::fs::remove_directories(ltoCache());
  // A build tool takes a missing file for a changed one.
  for (const std::string &File : files())
    if (!sys::fs::exists(File))
      if (Error E = writeFileIfChanged(File, ""))
        return E;
  for (Rung R : Rungs) {
    FlagOptions Own = Opts;
    // A builder that decides itself what to compile again may ship cold files.
    Own.IsHasty &= R != Rung::Cold || !KeepsDepfiles;
    if (Error E = writeResponseFile(flagFile(R), compileFlags(Own, R)))
      return E;
  }
  // Even with LTO off, a link may have the project's own.
  FlagOptions Linking = Opts;
  if (Linking.LTO == LTOKind::Off)
    Linking.LTO = LTOKind::Thin;
  if (Error E = writeResponseFile(path("link.rsp"),
                                  withoutLTO(flagsFor(Linking).Link)))
    return E;

  RecordWriter Out;
  Out.add("stage") << pgo::nameOf(Step);
  for (auto [Key, Text] : Texts)
    Out.add(Key) << this->*Text;
  for (auto [Key, Switch] : Switches)
    if (this->*Switch)
      Out.add(Key);
  for (auto [Key, List] : Lists)
    Out.add(Key) << this->*List;
  // An object carries the runtime, and must be compiled again with a new one.
  Out.add("runtime-hash") << hashFile(CounterRuntime);
  return Out.save(path("plan"));
}

std::string Plan::nameOf(StringRef Source) const {
  std::string Path = absolutePath(Source);
  StringRef Root;
  for (StringRef Candidate : Roots)
    if (isWithin(Path, Candidate) && Candidate.size() > Root.size())
      Root = Candidate;
  // A project's sources may lie above the directory that it is configured in.
  if (Root.empty())
    for (Root = Roots.front(); Root.size() > 1 && !isWithin(Path, Root);)
      Root = sys::path::parent_path(Root);
  return StringRef(Path).drop_front(Root.size()).ltrim('/').str();
}

std::vector<std::string> Plan::files() const {
  std::vector<std::string> Files = {compilerProfile()};
  for (StringRef Name : {BuildCommand::Marker.data(), "plan", "choices",
                         "functions", "link.rsp"})
    Files.push_back(path(Name));
  for (Rung R : Rungs)
    Files.push_back(flagFile(R));
  return Files;
}

std::string Plan::path(const Twine &File) const {
  return pathIn(Directory, File);
}

std::string Plan::flagFile(Rung R) const {
  static constexpr StringLiteral Names[] = {"compile", "native", "cautious",
                                            "cold"};
  return path(Names[static_cast<size_t>(R)] + ".rsp");
}
