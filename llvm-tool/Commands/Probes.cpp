//===- Probes.cpp - llvm-pgo probes ---------------------------------------===//

#include "Analysis/ProbeProfile.h"
#include "Binary/DebugInfo.h"
#include "Binary/ElfEditor.h"
#include "Binary/ProbeEncoder.h"
#include "Commands/Command.h"
#include "Report/ProbeListing.h"
#include "Support/Diagnostics.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runProbes();
static Command ProbesCommand("probes",
                             "Decode, relocate and encode pseudo probes",
                             runProbes);

namespace {
enum Stages { None = 0, Decode = 1, Convert = 2, Encode = 4, All = 7 };
} // namespace

static cl::opt<std::string> Input(cl::Positional, cl::Required,
                                  cl::sub(ProbesCommand), cl::desc("<binary>"));
static cl::opt<Stages>
    Print("print-pseudo-probes", cl::sub(ProbesCommand), cl::cat(toolOptions()),
          cl::desc("What to list"),
          cl::values(clEnumValN(Decode, "decode",
                                "The probes as they are (default, without -o)"),
                     clEnumValN(Convert, "address_conversion",
                                "Each moved to its block or its call"),
                     clEnumValN(Encode, "encoded_probes",
                                "Those, encoded and decoded again"),
                     clEnumValN(All, "all", "All three")));
static cl::opt<bool> KeepLayout(
    "keep-layout", cl::sub(ProbesCommand), cl::cat(toolOptions()),
    cl::desc("List converted addresses in the code as it is, not as BOLT "
             "would write it"));
static cl::opt<bool> JSON("json", cl::sub(ProbesCommand),
                          cl::cat(toolOptions()),
                          cl::desc("List functions and probes as JSON"));
static cl::opt<std::string>
    Function("function", cl::sub(ProbesCommand), cl::cat(toolOptions()),
             cl::value_desc("name"),
             cl::desc("List only this function and its inlined copies"));
static cl::opt<std::string>
    ProfilePath("profile", cl::sub(ProbesCommand), cl::cat(toolOptions()),
                cl::value_desc("file"),
                cl::desc("Add counts from a sample profile, and source lines"));
static cl::opt<std::string>
    Output("o", cl::sub(ProbesCommand), cl::cat(toolOptions()),
           cl::value_desc("file"),
           cl::desc("Write the binary, with its probes converted"));

static Expected<Stages> chooseStages() {
  if (JSON && Print)
    return makeError("--json and --print-pseudo-probes exclude each other",
                     "the JSON holds both addresses of each probe");
  if (!ProfilePath.empty() && Print && !(Print & Decode))
    return makeError("--profile adds to the listing of decoded probes",
                     "pass --print-pseudo-probes=decode or =all");
  bool OnlyWrite = !Output.empty() && ProfilePath.empty() && Function.empty();
  return Print || JSON || OnlyWrite ? Print : Decode;
}

/// Moves \p Probes, whose map by address then no longer finds them.
static std::string encodeAt(PseudoProbes &Probes,
                            ArrayRef<ProbePlacement> Placements,
                            uint64_t ProbePlacement::*Layout) {
  for (auto [Probe, Placement] :
       zip_equal(Probes.getAddress2ProbesMap(), Placements))
    Probe.get().setAddress(Placement.*Layout);
  return encodeProbes(Probes);
}

static Error list(const BinaryFile &File, PseudoProbes &Probes, Stages Wanted,
                  ArrayRef<ProbePlacement> Placements) {
  if (!Function.empty() &&
      none_of(Probes.getGUID2FuncDescMap(),
              [](const auto &F) { return F.FuncName == Function; }))
    return makeFileError(Input, "no function '" + Function + "' has probes",
                         "give the mangled name, as the full listing does");
  ProbeListingOptions Opts;
  Opts.Function = Function;
  if (KeepLayout)
    Opts.Layout = &ProbePlacement::InFile;
  std::optional<ProbeProfile> Profile;
  std::optional<DebugInfo> Debug;
  if (!ProfilePath.empty()) {
    if (Error E = ProbeProfile::read(ProfilePath, Probes).moveInto(Profile))
      return E;
    Opts.Profile = &*Profile;
    Opts.Lines = &Debug.emplace(File).context();
  }

  // The listing of a large program runs to gigabytes.
  outs().SetBufferSize(1 << 16);
  ProbeListing Listing(Probes, Opts, outs());
  if (JSON)
    Listing.printJSON(Placements);
  if (Wanted & Decode)
    Listing.printDecoded();
  if (Wanted & Convert)
    Listing.printConverted(Placements);
  if (Wanted & Encode)
    Listing.printEncoded(encodeAt(Probes, Placements, Opts.Layout));
  return Error::success();
}

static Error runProbes() {
  Expected<Stages> Wanted = chooseStages();
  if (!Wanted)
    return Wanted.takeError();
  auto File = BinaryFile::open(Input);
  if (!File)
    return File.takeError();
  Expected<SymbolTable> Symbols = SymbolTable::read(**File);
  if (!Symbols)
    return Symbols.takeError();
  auto Probes = PseudoProbes::decode(**File, *Symbols);
  if (!Probes)
    return Probes.takeError();

  std::vector<ProbePlacement> Placements;
  if (*Wanted != Decode || !Output.empty())
    Placements = placeProbes(**File, *Symbols, **Probes);
  if (Error E = list(**File, **Probes, *Wanted, Placements))
    return E;
  if (Output.empty())
    return Error::success();

  ElfEditor Editor(**File);
  if (Error E = Editor.replaceSection(
          ".pseudo_probe",
          encodeAt(**Probes, Placements, &ProbePlacement::InFile)))
    return E;
  return Editor.write(Output);
}
