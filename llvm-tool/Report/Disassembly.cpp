//===- Disassembly.cpp - A binary's code, lines and probes ----------------===//

#include "Report/Disassembly.h"
#include "Binary/PseudoProbes.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {

struct Listing {
  ProfiledBinary &Binary;
  const DisassemblyOptions &Opts;
  raw_ostream &OS;
  std::unique_ptr<PseudoProbes> Probes = nullptr;

  StringRef shown(StringRef Name) const {
    return Opts.CanonicalNames
               ? sampleprof::FunctionSamples::getCanonicalFnName(Name)
               : Name;
  }
  void printLocation(uint64_t Address);
  void printCode(uint64_t Begin, uint64_t End);
  void printSection(const CodeSection &Section);
};

} // namespace

void Listing::printLocation(uint64_t Address) {
  ListSeparator At(" @ ");
  for (SourceLocation Location = Binary.debugInfo().locate(Address); Location;
       Location = Location.caller()) {
    OS << At << shown(Location.Scope->Name) << ':';
    if (Opts.Probes) {
      OS << PseudoProbeDwarfDiscriminator::extractProbeIndex(
          Location.Discriminator);
      continue;
    }
    OS << Location.Scope->offsetOf(Location.Line);
    if (Location.Discriminator)
      OS << '.' << Location.Discriminator;
  }
}

void Listing::printCode(uint64_t Begin, uint64_t End) {
  constexpr unsigned InstructionWidth = 40;
  const Disassembler &Decoder = Binary.instructions().disassembler();
  for (uint64_t Address = Begin; Address < End;
       Address = Decoder.decode(Address).end()) {
    if (Probes)
      Probes->printProbeForAddress(OS, Address);
    SmallString<64> Text;
    raw_svector_ostream TextOS(Text);
    Decoder.print(Address, TextOS);
    OS << format("%8" PRIx64 ":", Address)
       << left_justify(Text, Opts.SourceLocations ? InstructionWidth : 0);
    if (Opts.SourceLocations)
      printLocation(Address);
    OS << '\n';
  }
}

void Listing::printSection(const CodeSection &Section) {
  OS << "\nDisassembly of section " << Section.Name
     << format(" [0x%" PRIx64 ", 0x%" PRIx64 "]:\n\n", Section.Address,
               Section.end());
  if (Section.Name == ".plt")
    return;
  ArrayRef<Symbol> Left =
      Binary.symbols().codeIn(Section.Address, Section.end());
  while (!Left.empty()) {
    const Symbol &S = Left.consume_front();
    if (!Opts.Functions.empty() &&
        !is_contained(Opts.Functions, shown(S.name())))
      continue;
    OS << '<' << shown(S.name()) << ">:\n";
    printCode(S.Address, Left.empty() ? Section.end() : Left[0].Address);
    OS << '\n';
  }
}

Error pgo::printDisassembly(ProfiledBinary &Binary,
                            const DisassemblyOptions &Opts, raw_ostream &OS) {
  Listing Out = {Binary, Opts, OS};
  for (const std::string &Name : Opts.Functions)
    if (none_of(Binary.symbols().code(),
                [&](const Symbol &S) { return Out.shown(S.name()) == Name; }))
      reportWarning(Binary.file().path() + ": it has no symbol '" + Name + "'");
  if (Opts.Probes && Binary.usesProbes()) {
    if (Error E = PseudoProbes::decode(Binary.file(), Binary.symbols())
                      .moveInto(Out.Probes))
      return E;
    Out.Probes->printGUID2FuncDescMap(OS);
  }
  OS << "\nDisassembly of " << Binary.file().path() << ":\n";
  for (const CodeSection &Section : Binary.file().codeSections())
    Out.printSection(Section);
  Binary.reportProblems();
  return Error::success();
}
