//===- Bolt.cpp - Running llvm-bolt on a linked file ----------------------===//
//
// BOLT needs one more program header, for its new code. By default it moves all
// of them to the end of the file, where GNU strip silently makes nonsense of
// them. With --use-gnu-stack they stay, and it takes over PT_GNU_STACK, without
// which the stack is executable. We use that, and then put the header back.
//
//===----------------------------------------------------------------------===//

#include "Bolt/Bolt.h"
#include "Binary/ElfEditor.h"
#include "Binary/ProbeEncoder.h"
#include "Binary/PseudoProbes.h"
#include "Bolt/CountsWriter.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/UniqueVector.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileUtilities.h"
#include <map>

using namespace llvm;
using namespace llvm::pgo;

Error Bolt::check(const BinaryFile &File, StringRef ShownAs) {
  if (File.findSection(".note.bolt_info"))
    return makeFileError(ShownAs, "BOLT has rewritten it already",
                         "remove the project's own BOLT step, or the keyword "
                         "(llvm-pgo build: --bolt)");
  if (!File.findSection(".symtab") || !File.findSection(".rela.text"))
    return makeFileError(ShownAs,
                         "BOLT needs its symbols and relocations, and the "
                         "linker left them out",
                         "link without -s, and strip when installing");
  return Error::success();
}

/// Changes the file \p Path in place.
static Error edit(StringRef Path,
                  function_ref<Error(const BinaryFile &, ElfEditor &)> Change) {
  auto File = BinaryFile::open(Path);
  if (!File)
    return File.takeError();
  ElfEditor Editor(**File);
  if (Error E = Change(**File, Editor))
    return E;
  return Editor.write(Path);
}

static Error startInRuntime(const BinaryFile &File, ElfEditor &Editor) {
  Expected<SymbolTable> Symbols = SymbolTable::read(File);
  if (!Symbols)
    return Symbols.takeError();
  const Symbol *Start = Symbols->findByName("__bolt_runtime_start");
  if (!Start)
    return makeFileError(File.path(), "BOLT did not link its runtime",
                         Bolt::GiveUp);
  Editor.setEntryPoint(Start->Address);
  return Error::success();
}

Expected<std::string> Bolt::instrument(const BinaryFile &File, StringRef Output,
                                       StringRef Directory, bool Periodic,
                                       bool IsStatic) const {
  std::string CountsFile = pathIn(Directory, CountsFileName);
  ProcessSpec Spec;
  Spec.Args = {Program,
               File.path().str(),
               "-o",
               Output.str(),
               "--instrument",
               "--instrumentation-file=" + CountsFile,
               "--instrumentation-binpath=" + Output.str()};
  if (Periodic)
    append_values(Spec.Args, "--instrumentation-sleep-time=1",
                  "--instrumentation-no-counters-clear");
  else
    Spec.Args.emplace_back("--instrumentation-file-append-pid");
  // Left to itself, BOLT starts its runtime through DT_INIT, which nothing
  // calls in a static program: that would count, and never write.
  if (IsStatic && File.isPositionIndependent())
    Spec.Args.emplace_back("--runtime-lib-init-hook=init_array");
  uint64_t ClearProcedure = 0;
  Spec.OnLine = [&](StringRef Line) {
    if (Line.consume_front("BOLT-INFO: clear procedure is "))
      to_integer(Line, ClearProcedure);
  };
  if (Error E = runOrFail("instrumenting with BOLT", Spec,
                          "its runtime is in libbolt-" +
                              Twine(LLVM_VERSION_MAJOR) + "-dev; " + GiveUp))
    return E;
  if (IsStatic && !File.isPositionIndependent())
    if (Error E = edit(Output, startInRuntime))
      return E;
  if (!Periodic)
    return "";
  Expected<bool> Detached = detachCountsWriter(Output, ClearProcedure);
  if (!Detached)
    return Detached.takeError();
  return *Detached ? "" : CountsFile;
}

Expected<bool> Bolt::mergeCounts(StringRef Directory, StringRef Output) {
  // A line is "<from> <to> <mispredicted> <count>". A process may have been
  // ended in the middle of the last one.
  std::map<std::string, uint64_t> Edges;
  for (const std::string &Path : listFiles(Directory, ".fdata")) {
    auto File = readFile(Path);
    if (!File)
      return File.takeError();
    StringRef Text = (*File)->getBuffer();
    for (StringRef Line : split(Text.take_front(Text.rfind('\n') + 1), '\n')) {
      auto [Edge, Digits] = Line.rsplit(' ');
      if (uint64_t Count;
          !Digits.getAsInteger(10, Count) && !Edge.contains('\0'))
        Edges[Edge.str()] += Count;
    }
  }
  if (Error E = writeFile(Output, [&](raw_ostream &OS) {
        for (const auto &[Edge, Count] : Edges)
          OS << Edge << ' ' << Count << '\n';
        return Error::success();
      }))
    return E;
  return !Edges.empty();
}

static Error relabelProbes(const BinaryFile &File, ElfEditor &Editor,
                           function_ref<ProbeLabel(ProbeLabel)> Relabel) {
  if (!PseudoProbes::presentIn(File))
    return Error::success();
  Expected<SymbolTable> Symbols = SymbolTable::read(File);
  if (!Symbols)
    return Symbols.takeError();
  auto Probes = PseudoProbes::decode(File, *Symbols);
  if (!Probes)
    return Probes.takeError();
  return Editor.replaceSection(".pseudo_probe",
                               encodeProbes(**Probes, Relabel));
}

Expected<std::string> Bolt::optimize(const BinaryFile &File,
                                     const BoltProfileFile &Profile,
                                     StringRef Output) const {
  ElfEditor Editor(File);
  std::string Input = (Output + ".input").str();
  FileRemover RemoveInput(Input);
  // BOLT writes a probe's flag for a discriminator but not the discriminator,
  // which garbles the section. So it sees a serial number for each index and
  // discriminator. It also gets full addresses, as it would count those of a
  // split function from the wrong part.
  UniqueVector<ProbeLabel> Labels;
  auto ToSerial = [&](ProbeLabel Label) {
    return ProbeLabel(Labels.insert(Label), 0);
  };
  auto FromSerial = [&](ProbeLabel Serial) {
    return Serial.first - 1 < Labels.size() ? Labels[Serial.first] : Serial;
  };
  if (Error E = relabelProbes(File, Editor, ToSerial))
    return E;
  // BOLT never ends if it is to update compressed debug information.
  if (Error E = Editor.decompressSections())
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
    reportWarning(
        "GNU strip will destroy this file: the way it was linked "
        "leaves no room for another program header",
        "strip it only with llvm-strip, as by setting CMAKE_STRIP or STRIP");

  std::string Change;
  Spec.OnLine = [&](StringRef Line) {
    Line = Line.split(" : taken branches (").second;
    if (Line.consume_back(")") && Line != "=")
      Change = Line;
  };
  if (Error E = runOrFail("rewriting with BOLT", Spec, GiveUp))
    return E;
  if (Error E =
          edit(Output, [&](const BinaryFile &Rewritten, ElfEditor &Result) {
            if (Error E = relabelProbes(Rewritten, Result, FromSerial))
              return E;
            return KeepHeaders ? Result.addSegment(*Stack) : Error::success();
          }))
    return E;
  return Change;
}
