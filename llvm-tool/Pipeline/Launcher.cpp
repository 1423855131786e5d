//===- Launcher.cpp - Standing in front of the compiler and linker --------===//

#include "Pipeline/Launcher.h"
#include "Pipeline/CheckedInProfile.h"
#include "Profile/Staleness.h"
#include "Support/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static Error afterLink(StringRef Directory) {
  Expected<Manifest> M = Manifest::read(pathIn(Directory, "manifest"));
  if (!M)
    return M.takeError();
  return reportStaleness(*M);
}

StringRef pgo::findResponseFile(StringRef GroupDirectory,
                                ArrayRef<std::string> Words) {
  for (StringRef Word : reverse(Words))
    if (Word.consume_front("@") && isWithin(Word, GroupDirectory))
      return Word;
  return "";
}

Expected<bool> pgo::launch(StringRef GroupDirectory,
                           ArrayRef<std::string> Words) {
  StringRef ResponseFile = findResponseFile(GroupDirectory, Words), Output;
  for (auto [Previous, Word] : zip(Words, Words.drop_front()))
    if (Previous == "-o")
      Output = Word;

  // A compiler cache replays standard error, so the trace survives a hit.
  std::string Trace;
  ProcessSpec Spec;
  Spec.Args = Words;
  Spec.OnLine = [&](StringRef Line) {
    if (Staleness::isTraceLine(Line))
      Trace.append(Line).push_back('\n');
    else
      errs() << (Line + "\n").str();
  };
  Expected<ProcessResult> Result = runProcess(Spec);
  if (!Result)
    return Result.takeError();
  if (!Result->succeeded() || ResponseFile.empty())
    return Result->succeeded();

  if (Error E = sys::path::filename(ResponseFile) == "link.rsp"
                    ? afterLink(sys::path::parent_path(ResponseFile))
                    : writeFileIfChanged(traceFileOf(Output), Trace))
    return E;
  return true;
}
