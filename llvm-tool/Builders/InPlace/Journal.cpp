//===- Journal.cpp - The compiles and links that a build has run ----------===//

#include "Builders/InPlace/Journal.h"
#include "Driver/ObjectFiles.h"
#include "Driver/ObjectStore.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::pgo;

BuildStep BuildStep::starting(KindType Kind, BuildCommand Command) {
  BuildStep Step;
  Step.Kind = Kind;
  Step.Command = std::move(Command);
  Step.Directory = absolutePath(".");
  for (const char *Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                           "COMPILER_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH",
                           "LD_RUN_PATH", "PWD", "SOURCE_DATE_EPOCH"}) {
    const char *Value = getenv(Name);
    Step.Environment.push_back(Value ? (Name + Twine("=") + Value).str()
                                     : Name);
  }
  Step.Started = std::chrono::system_clock::now();
  return Step;
}

std::string BuildStep::id() const {
  return utohexstr(xxh3_64bits(Directory + join(Command.Args, "\n")));
}

std::string BuildStep::resolve(StringRef Word) const {
  SmallString<128> Path(Word);
  sys::path::make_absolute(Directory, Path);
  return absolutePath(Path);
}

std::string BuildStep::output() const {
  SmallString<128> Path(Command.output());
  sys::path::make_absolute(Directory, Path);
  return realPath(Path);
}

std::string pgo::keyOfOutput(MemoryBufferRef File) {
  switch (identify_magic(File.getBuffer())) {
  case file_magic::bitcode:
  case file_magic::elf_relocatable:
    return ObjectStore::keyOf(File.getBuffer());
  case file_magic::elf_executable:
  case file_magic::elf_shared_object: {
    // Neither strip nor a change of the run path touches these.
    std::string Keys;
    for (StringRef Name : {".text", ".rodata", ".data", ".note.gnu.build-id"})
      Keys += ObjectStore::keyOf(sectionOf(File, Name));
    return ObjectStore::keyOf(Keys);
  }
  default:
    return "";
  }
}

std::string pgo::keyOfOutput(StringRef Path) {
  auto File = expectedToOptional(readFile(Path));
  return File ? keyOfOutput((*File)->getMemBufferRef()) : "";
}

Journal::Journal(StringRef StateDirectory)
    : Directory(pathIn(StateDirectory, "journal")) {}

std::string Journal::copyOfObject(const BuildStep &Step) const {
  return pathIn(Directory, Step.id() + ".o");
}

Error Journal::add(const BuildStep &Step, StringRef Key) {
  std::string ID = Step.id();
  if (Key.empty())
    return Error::success();
  if (Error E = makeDirectory(Directory))
    return E;
  // A build may delete an object, or change it, once it has been used.
  if (Step.Kind != BuildStep::Link)
    if (Error E = copyProgram(Step.output(), copyOfObject(Step)))
      return E;

  RecordWriter Out;
  Out.add("step") << utostr(Step.Kind) << Step.Directory << Key
                  << Step.Treatment << utostr(Step.IsPlain)
                  << itostr(Step.Started.time_since_epoch().count());
  Out.add("programs") << Step.Command.Programs;
  Out.add("arguments") << Step.Command.Args;
  Out.add("environment") << Step.Environment;
  Out.add("parts") << Step.Parts;
  for (const auto &[Word, PartKey] : Step.Named)
    Out.add("named") << Word << PartKey;
  if (Error E = Out.save(pathIn(Directory, ID + ".step")))
    return E;
  return writeFileIfChanged(pathIn(Directory, Key), ID);
}

const BuildStep *Journal::find(StringRef ID) {
  auto [It, IsNew] = Read.try_emplace(ID);
  BuildStep Step;
  auto Take = [&](const Record &R) {
    if (R.Key == "step") {
      int64_t Kind = 0, Started = 0;
      to_integer(R[0], Kind);
      to_integer(R[5], Started);
      Step.Kind = BuildStep::KindType(Kind);
      Step.Directory = R[1];
      Step.Key = R[2];
      Step.Treatment = R[3];
      Step.IsPlain = R[4] == "1";
      Step.Started += std::chrono::nanoseconds(Started);
    } else if (R.Key == "programs") {
      Step.Command.Programs = R.from(0);
    } else if (R.Key == "arguments") {
      Step.Command.Args = R.from(0);
    } else if (R.Key == "environment") {
      Step.Environment = R.from(0);
    } else if (R.Key == "parts") {
      Step.Parts = R.from(0);
    } else if (R.Key == "named") {
      Step.Named[R[0].str()] = R[1];
    }
  };
  if (IsNew && !errorToBool(readRecords(pathIn(Directory, ID + ".step"), Take)))
    It->second = std::move(Step);
  return It->second ? &*It->second : nullptr;
}

const BuildStep *Journal::makerOf(StringRef Key) {
  auto ID = MemoryBuffer::getFile(pathIn(Directory, Key));
  const BuildStep *Step = ID ? find((*ID)->getBuffer()) : nullptr;
  // The same command may have made something else since.
  return Step && Step->Key == Key ? Step : nullptr;
}

std::vector<const BuildStep *> Journal::all() {
  std::vector<const BuildStep *> Steps;
  for (const std::string &File : listFiles(Directory, ".step"))
    if (const BuildStep *Step = find(sys::path::stem(File)))
      Steps.push_back(Step);
  return Steps;
}

void Journal::addIDs(const BuildStep &Step, StringSet<> &To) {
  if (To.insert(Step.id()).second)
    for (const std::string &ID : Step.Parts)
      if (const BuildStep *Part = find(ID))
        addIDs(*Part, To);
}

std::vector<std::string> Journal::prune(ArrayRef<const BuildStep *> Live) {
  StringSet<> Kept, Outputs, Files;
  for (const BuildStep *Step : Live)
    addIDs(*Step, Kept);
  for (StringRef ID : Kept.keys())
    if (const BuildStep *Step = find(ID))
      Outputs.insert(Step->output());
  std::vector<std::string> Removed;
  for (const BuildStep *Step : all()) {
    if (Kept.contains(Step->id()) || !Outputs.contains(Step->output()))
      Files.insert_range(ArrayRef({Step->id(), Step->Key}));
    else
      Removed.push_back(Step->id());
  }
  for (const std::string &File : listFiles(Directory, ""))
    if (!Files.contains(sys::path::filename(File).split('.').first))
      std::ignore = sys::fs::remove(File);
  return Removed;
}

void Journal::addCompiles(const BuildStep &Step,
                          std::map<std::string, const BuildStep *> &To) {
  if (Step.Kind == BuildStep::Compile)
    To.try_emplace(Step.id(), &Step);
  for (const std::string &ID : Step.Parts)
    if (const BuildStep *Part = find(ID))
      addCompiles(*Part, To);
}
