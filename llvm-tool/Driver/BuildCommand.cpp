//===- BuildCommand.cpp - A project's compile or link command -------------===//

#include "Driver/BuildCommand.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace llvm::pgo;

StringRef Outcome::cause() const {
  for (StringRef Sign : {"undefined ", "error: ", ""})
    for (StringRef Line : split(Messages, '\n'))
      if (Line.contains(Sign))
        return Line;
  return "";
}

bool Outcome::takeLines(function_ref<bool(StringRef)> Takes) {
  std::string Kept;
  for (StringRef Rest = Messages; !Rest.empty();) {
    auto [Line, After] = Rest.split('\n');
    if (!Takes(Line))
      Kept.append(Line).push_back('\n');
    Rest = After;
  }
  return std::exchange(Messages, Kept) != Kept;
}

bool Outcome::show() const {
  errs() << Messages;
  return Succeeded;
}

std::vector<std::string> pgo::splitResponseFile(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

Expected<std::vector<std::string>> pgo::readResponseFile(const Twine &Path) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  return splitResponseFile((*File)->getBuffer());
}

Error pgo::writeResponseFile(const Twine &Path, ArrayRef<std::string> Words) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const std::string &Word : Words) {
    sys::printArg(OS, Word, /*Quote=*/true);
    OS << '\n';
  }
  return writeFileIfChanged(Path, Text);
}

/// A response file that is missing, or includes itself, is left for the
/// compiler to complain of.
static void expand(BuildCommand &To, ArrayRef<std::string> Words,
                   unsigned DepthLeft) {
  for (const std::string &Word : Words) {
    StringRef Path = Word;
    bool IsFile = Path.consume_front("@") && DepthLeft;
    if (IsFile && sys::path::filename(Path) == BuildCommand::Marker) {
      To.PlanDirectory = sys::path::parent_path(Path);
      To.MarkerPosition = To.Args.size();
    } else if (auto File = MemoryBuffer::getFile(IsFile ? Path : "")) {
      expand(To, splitResponseFile((*File)->getBuffer()), DepthLeft - 1);
    } else {
      To.Args.push_back(Word);
    }
  }
}

BuildCommand BuildCommand::parse(ArrayRef<std::string> Words) {
  BuildCommand Result;
  Result.Programs = Words.take_front();
  expand(Result, Words.drop_front(), /*DepthLeft=*/8);
  return Result;
}

void BuildCommand::findCompiler(ArrayRef<std::string> Compilers) {
  auto Compiler = find_first_of(Args.begin(), Args.begin() + MarkerPosition,
                                Compilers.begin(), Compilers.end());
  size_t Count = Compiler - Args.begin() + 1;
  if (Count > MarkerPosition)
    return;
  append_range(Programs, ArrayRef(Args).take_front(Count));
  Args.erase(Args.begin(), Args.begin() + Count);
  MarkerPosition -= Count;
}

StringRef BuildCommand::valueOf(StringRef Option) const {
  auto It = find(reverse(Args), Option);
  return It == Args.rend() || It == Args.rbegin() ? "" : StringRef(It[-1]);
}

BuildCommand BuildCommand::with(ArrayRef<std::string> Flags) const {
  BuildCommand Result = *this;
  Result.Args.insert(Result.Args.begin() + MarkerPosition, Flags.begin(),
                     Flags.end());
  Result.MarkerPosition += Flags.size();
  return Result;
}

BuildCommand BuildCommand::withValue(StringRef Option, StringRef Value) const {
  BuildCommand Result = *this;
  for (size_t I = 1; I < Args.size(); ++I)
    if (Args[I - 1] == Option)
      Result.Args[I] = Value;
  return Result;
}

Expected<Outcome> BuildCommand::run(StringRef Directory) const {
  Outcome Result;
  ProcessSpec Spec;
  Spec.Args = Programs;
  Spec.Directory = Directory;
  Spec.OnLine = [&](StringRef Line) {
    Result.Messages.append(Line).push_back('\n');
  };
  FileRemover Remover;
  if (sys::commandLineFitsWithinSystemLimits(Programs[0],
                                             to_vector_of<StringRef>(Args))) {
    append_range(Spec.Args, Args);
  } else {
    std::string File = absolutePath(output() + ".pgo-rsp");
    Remover.setFile(File);
    if (Error E = writeResponseFile(File, Args))
      return E;
    Spec.Args.push_back("@" + File);
  }
  Expected<ProcessResult> Ended = runProcess(Spec);
  if (!Ended)
    return Ended.takeError();
  Result.Succeeded = Ended->succeeded();
  if (!Result.Succeeded && Result.Messages.empty())
    Result.Messages = Programs.back() + " " + Ended->describe() + "\n";
  return Result;
}
