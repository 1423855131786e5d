//===- TrainingLink.cpp - Links that keep their symbols -------------------===//

#include "Driver/TrainingLink.h"
#include "Driver/Link.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::pgo;

/// Whether the linker's \p Option drops symbols, lines or the build ID.
static bool discards(StringRef Option) {
  if (Option.starts_with("--"))
    Option = Option.drop_front();
  return is_contained({"-s", "-strip-all", "-S", "-strip-debug", "-x",
                       "-discard-all", "-build-id=none"},
                      Option);
}

static std::vector<std::string> withoutDiscarding(ArrayRef<std::string> Words) {
  std::vector<std::string> Kept;
  for (StringRef Word : Words) {
    if (!Kept.empty() && Kept.back() == "-Xlinker" && discards(Word)) {
      Kept.pop_back();
    } else if (Word.consume_front("-Wl,")) {
      SmallVector<StringRef> Options;
      Word.split(Options, ',');
      erase_if(Options, discards);
      if (!Options.empty())
        Kept.push_back("-Wl," + join(Options, ","));
    } else if (Word != "-s") {
      Kept.push_back(Word.str());
    }
  }
  return Kept;
}

/// The copy keeps its name, for messages, and two files may share one.
static std::string copyOf(StringRef Directory, StringRef File) {
  SmallString<128> Real;
  std::ignore = sys::fs::real_path(File, Real);
  return pathIn(Directory, "linked/" + utohexstr(xxh3_64bits(Real.str())) +
                               "/" + sys::path::filename(File));
}

Expected<bool> pgo::linkForTraining(const Plan &P, StringRef Target,
                                    const BuildCommand &Plain) {
  BuildCommand Command = Plain;
  ArrayRef<std::string> Args = Plain.Args;
  Command.Args = withoutDiscarding(Args);
  Command.MarkerPosition =
      withoutDiscarding(Args.take_front(Plain.MarkerPosition)).size();
  Expected<bool> Succeeded = link(P, Target, Command);
  if (!Succeeded || !*Succeeded)
    return Succeeded;

  std::string Copy = copyOf(P.Directory, Plain.output());
  if (Error E = makeDirectory(sys::path::parent_path(Copy)))
    return E;
  if (Error E = copyProgram(Plain.output(), Copy))
    return E;
  return true;
}

std::string pgo::unstripped(StringRef Directory, StringRef File) {
  std::string Copy = copyOf(Directory, File);
  uint64_t Before, Now;
  if (sys::fs::file_size(Copy, Before) || sys::fs::file_size(File, Now) ||
      Before == Now)
    return File.str();
  return Copy;
}
