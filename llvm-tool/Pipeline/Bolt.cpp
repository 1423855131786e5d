//===- Bolt.cpp - Running llvm-bolt on a linked file ----------------------===//
//
// BOLT needs one more program header, for its new code. By default it moves all
// of them to the end of the file, where GNU strip silently makes nonsense of
// them. With --use-gnu-stack they stay, and it takes over PT_GNU_STACK, without
// which the stack is executable. We use that, and then put the header back.
//
//===----------------------------------------------------------------------===//

#include "Pipeline/Bolt.h"
#include "Binary/ElfEditor.h"
#include "Binary/ProbeEncoder.h"
#include "Binary/PseudoProbes.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr StringLiteral GiveUp = "remove BOLT to build without it";

Expected<Bolt> Bolt::find() {
  std::string Version = std::to_string(LLVM_VERSION_MAJOR);
  for (const std::string &Name :
       {"llvm-bolt-" + Version, std::string("llvm-bolt")}) {
    ErrorOr<std::string> Found = sys::findProgramByName(Name);
    // Its other tools and its runtime are beside the real file.
    SmallString<128> Real;
    if (Found && !sys::fs::real_path(*Found, Real))
      return Bolt(std::string(Real));
  }
  return makeError("BOLT is asked for, but llvm-bolt is not in PATH",
                   "install bolt-" + Version + " and libbolt-" + Version +
                       "-dev");
}

Error Bolt::check(const BinaryFile &File) {
  if (File.findSection(".note.bolt_info"))
    return makeFileError(File.path(), "BOLT has rewritten it already",
                         "remove the project's own BOLT step, or the keyword");
  if (!File.findSection(".symtab") || !File.findSection(".rela.text"))
    return makeFileError(File.path(),
                         "BOLT needs its symbols and relocations, and the "
                         "linker left them out",
                         "link without -s, and strip when installing");
  return Error::success();
}

Error Bolt::instrument(const BinaryFile &File, StringRef Output,
                       StringRef Directory, bool Periodic) const {
  ProcessSpec Spec;
  Spec.Args = {Program,
               File.path().str(),
               "-o",
               Output.str(),
               "--instrument",
               "--instrumentation-file=" + pathIn(Directory, "counts"),
               "--instrumentation-file-append-pid",
               "--instrumentation-binpath=" + Output.str()};
  if (Periodic)
    append_values(Spec.Args, "--instrumentation-sleep-time=1",
                  "--instrumentation-no-counters-clear");
  return runOrFail("instrumenting with BOLT", Spec,
                   "its runtime is in libbolt-" + Twine(LLVM_VERSION_MAJOR) +
                       "-dev; " + GiveUp);
}

Expected<bool> Bolt::mergeCounts(StringRef Directory, StringRef Output) const {
  bool HasCounts = false;
  for (const std::string &Path : listFiles(Directory, ".fdata")) {
    auto Counts = readFile(Path);
    if (!Counts)
      return Counts.takeError();
    // A process may have been ended in the middle of a line.
    StringRef Text = (*Counts)->getBuffer();
    Text = Text.take_front(Text.rfind('\n') + 1);
    HasCounts |= !Text.empty();
    if (Error E = writeFileIfChanged(Path, Text))
      return E;
  }
  if (!HasCounts)
    return false;
  ProcessSpec Spec;
  Spec.Args = {pathIn(sys::path::parent_path(Program), "merge-fdata"), "-o",
               Output.str(), Directory.str()};
  if (Error E = runOrFail("summing BOLT's counts", Spec, GiveUp))
    return E;
  return true;
}

/// BOLT writes a probe's flag for a discriminator but not the discriminator,
/// which garbles the section. It also counts a split function's probes from the
/// wrong part. So it is given full addresses and no discriminators.
static Error simplifyProbes(const BinaryFile &File, ElfEditor &Editor) {
  if (!PseudoProbes::presentIn(File))
    return Error::success();
  Expected<SymbolTable> Symbols = SymbolTable::read(File);
  if (!Symbols)
    return Symbols.takeError();
  auto Probes = PseudoProbes::decode(File, *Symbols);
  if (!Probes)
    return Probes.takeError();
  return Editor.replaceSection(
      ".pseudo_probe", encodeProbes(**Probes, /*KeepDiscriminators=*/false));
}

static Error addSegment(StringRef Path, const ELF::Elf64_Phdr &Segment) {
  auto File = BinaryFile::open(Path);
  if (!File)
    return File.takeError();
  ElfEditor Editor(**File);
  if (Error E = Editor.addSegment(Segment))
    return E;
  return Editor.write(Path);
}

Expected<std::string> Bolt::optimize(const BinaryFile &File,
                                     const BoltProfileFile &Profile,
                                     StringRef Output) const {
  ElfEditor Editor(File);
  std::string Input = (Output + ".input").str();
  FileRemover RemoveInput(Input);
  if (Error E = simplifyProbes(File, Editor))
    return E;
  if (Error E = Editor.write(Input))
    return E;

  // Identical functions are not folded, since a program may compare their
  // addresses. The translation table lets perf2bolt read recordings of Output.
  ProcessSpec Spec;
  Spec.Args = {Program,
               Input,
               "-o",
               Output.str(),
               "--reorder-blocks=ext-tsp",
               "--reorder-functions=cdsort",
               "--split-functions",
               "--split-all-cold",
               "--split-eh",
               "--no-huge-pages",
               "--enable-bat",
               "--dyno-stats"};
  if (Profile.IsPreAggregated)
    append_values(Spec.Args, "--pa", "-p", Profile.Path);
  else
    Spec.Args.push_back("--data=" + Profile.Path);
  if (File.findSection(".debug_info"))
    Spec.Args.emplace_back("--update-debug-sections");
  const ELF::Elf64_Phdr *Stack = Editor.findSegment(ELF::PT_GNU_STACK);
  bool KeepHeaders = Stack && Editor.canAddSegment();
  if (KeepHeaders)
    Spec.Args.emplace_back("--use-gnu-stack");
  else
    reportWarning("GNU strip will destroy this file: the way it was linked "
                  "leaves no room for another program header",
                  "strip it only with llvm-strip, as by setting CMAKE_STRIP");

  std::string Change;
  Spec.OnLine = [&](StringRef Line) {
    Line = Line.split(" : taken branches (").second;
    if (Line.consume_back(")") && Line != "=")
      Change = Line;
  };
  if (Error E = runOrFail("rewriting with BOLT", Spec, GiveUp))
    return E;
  if (Error E = KeepHeaders ? addSegment(Output, *Stack) : Error::success())
    return E;
  return Change;
}
