//===- ProbePlacementFuzzer.cpp - Fuzzes converting a binary's probes -----===//

#include "Binary/ElfEditor.h"
#include "Binary/ProbeEncoder.h"
#include "Binary/ProbePlacement.h"
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

static Error convert(StringRef Path) {
  auto File = BinaryFile::open(Path);
  if (!File)
    return File.takeError();
  Expected<SymbolTable> Symbols = SymbolTable::read(**File);
  if (!Symbols)
    return Symbols.takeError();
  auto Probes = PseudoProbes::decode(**File, *Symbols);
  if (!Probes)
    return Probes.takeError();
  placeProbes(**File, *Symbols, **Probes);
  ElfEditor Editor(**File);
  if (Error E = Editor.replaceSection(".pseudo_probe", encodeProbes(**Probes)))
    return E;
  return Editor.write("/dev/null");
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  int FD = memfd_create("binary", 0);
  if (write(FD, Data, Size) == ssize_t(Size))
    consumeError(convert("/proc/self/fd/" + std::to_string(FD)));
  close(FD);
  return 0;
}
