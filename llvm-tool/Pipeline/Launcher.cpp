//===- Launcher.cpp - Standing in front of the compiler and linker --------===//

#include "Pipeline/Launcher.h"
#include "Pipeline/CheckedInProfile.h"
#include "Profile/Staleness.h"
#include "Support/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

StringRef pgo::findResponseFile(StringRef GroupDirectory,
                                ArrayRef<std::string> Words) {
  for (StringRef Word : reverse(Words))
    if (Word.consume_front("@") && isWithin(Word, GroupDirectory))
      return Word;
  return "";
}

Expected<Manifest> pgo::readManifestBeside(StringRef ResponseFile) {
  return Manifest::read(
      pathIn(sys::path::parent_path(ResponseFile), "manifest"));
}

Expected<bool> pgo::runBuildCommand(ArrayRef<std::string> Words,
                                    std::string *Trace) {
  std::string Messages;
  bool Mismatched = false;
  ProcessSpec Spec;
  Spec.Args = Words;
  Spec.OnLine = [&](StringRef Line) {
    if (Line.contains("function control flow change detected"))
      Mismatched = true;
    else
      (Trace && Staleness::isTraceLine(Line) ? *Trace : Messages)
          .append(Line)
          .push_back('\n');
  };
  Expected<ProcessResult> Result = runProcess(Spec);
  // LLVM's linker plug-in cannot be told not to warn of a stale function.
  if (Result && !Result->succeeded() && Mismatched) {
    Messages.clear();
    Spec.Args.emplace_back("-Wl,--no-fatal-warnings");
    Result = runProcess(Spec);
  }
  errs() << Messages;
  if (!Result)
    return Result.takeError();
  return Result->succeeded();
}

Expected<bool> pgo::launch(StringRef GroupDirectory,
                           ArrayRef<std::string> Words, bool IsLast) {
  StringRef ResponseFile = findResponseFile(GroupDirectory, Words), Output;
  for (auto [Previous, Word] : zip(Words, Words.drop_front()))
    if (Previous == "-o")
      Output = Word;

  // A compiler cache replays standard error, so the trace survives a hit.
  std::string Trace;
  Expected<bool> Succeeded = runBuildCommand(Words, &Trace);
  if (!Succeeded || !*Succeeded || ResponseFile.empty())
    return Succeeded;

  if (sys::path::filename(ResponseFile) != "link.rsp") {
    if (Error E = writeFileIfChanged(traceFileOf(Output), Trace))
      return E;
  } else if (IsLast) {
    Expected<Manifest> M = readManifestBeside(ResponseFile);
    if (Error E = M ? reportStaleness(*M) : M.takeError())
      return E;
  }
  return true;
}
