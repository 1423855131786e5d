//===- Convert.cpp - llvm-pgo convert -------------------------------------===//
//
// The flags are llvm-profgen's. Those that belong to LLVM's libraries, such as
// --profile-summary-hot-count, work without being declared here.
//
//===----------------------------------------------------------------------===//

#include "Commands/Command.h"
#include "ProfileGen/BoltProfile.h"
#include "ProfileGen/Conversion.h"
#include "Report/Disassembly.h"
#include "Support/Diagnostics.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runConvert();
static Command Convert("convert", "Turn samples into a profile for clang",
                       runConvert);

namespace {

/// An option of this subcommand.
template <typename OptionT> struct Own : OptionT {
  template <typename... ModifierTs>
  Own(StringRef Name, StringRef Description, const ModifierTs &...Modifiers)
      : OptionT(Name, cl::desc(Description), cl::sub(Convert),
                cl::cat(toolOptions()), Modifiers...) {}

  /// cl::list would give the address of its values.
  Own *operator&() { return this; }
};
template <typename T> using Option = Own<cl::opt<T>>;
using Paths = Own<cl::list<std::string>>;

const GenerationOptions Defaults;
const cl::value_desc File("file");

enum class OutputFormat { ExtBinary, Binary, Text, Bolt };

// Input.
Paths Binaries("binary", "A program or library that ran; may be repeated", File,
               cl::OneOrMore);
Paths DebugBinaries("debug-binary", "The debug file of each --binary, in order",
                    File);
Paths Packages("dwp", "The DWARF package of each --binary, in order", File);
Paths PerfData("perfdata", "A perf.data file; may be repeated", File);
Paths PerfScripts("perfscript", "The output of 'perf script'; may be repeated",
                  File);
Paths Recordings("", "[<recording>...]", cl::Positional);
Paths Unsymbolized("unsymbolized-profile",
                   "What --skip-symbolization wrote; may be repeated", File);
Option<std::string> SampleProfile("llvm-sample-profile",
                                  "A sample profile to pre-inline or trim",
                                  File);
Option<std::string>
    DataAccesses("data-access-perftrace",
                 "The output of 'perf report -D', for vtable counts", File);
Option<int32_t> Pid("pid", "Use only the samples of this process");
Option<bool> Kernel("kernel", "The first binary is the Linux kernel");
Option<bool> IgnoreStacks("ignore-stack-samples",
                          "Make a profile without calling contexts");
Option<bool> IgnoreProbes("use-dwarf-correlation",
                          "Make a profile by line even if there are probes");
Option<bool> TrustSymbols("load-function-from-symbol",
                          "With probes, use symbols where DWARF is missing",
                          cl::init(true));
Option<unsigned> Threads("num-threads", "Threads to use (default: all cores)");

// Output.
Option<std::string> Output("output", "The profile to write", File);
Option<OutputFormat> Encoding(
    "format", "The encoding of the profile", cl::init(OutputFormat::ExtBinary),
    cl::values(clEnumValN(OutputFormat::ExtBinary, "extbinary",
                          "Extensible binary (default)"),
               clEnumValN(OutputFormat::Binary, "binary", "Plain binary"),
               clEnumValN(OutputFormat::Text, "text", "Text"),
               clEnumValN(OutputFormat::Bolt, "bolt",
                          "Branches, for 'llvm-bolt --pa'")));
Option<bool> UseMD5("use-md5", "Write names as MD5 hashes (extbinary)");
Option<bool> ListSymbols("populate-profile-symbol-list",
                         "List all the binary's functions (extbinary)");
Option<bool> SkipSymbolization("skip-symbolization",
                               "Write counts by address instead of a profile");
Option<bool> UseOffset("use-offset",
                       "Unsymbolized addresses are relative to a segment",
                       cl::init(true));
Option<bool>
    FromFirstSegment("use-first-loadable-segment-as-base",
                     "That segment is the first, not the first of code");

cl::alias PerfDataAlias("pd", cl::aliasopt(PerfData));
cl::alias PerfScriptAlias("ps", cl::aliasopt(PerfScripts));
cl::alias UnsymbolizedAlias("up", cl::aliasopt(Unsymbolized));
cl::alias OutputAlias("o", cl::aliasopt(Output));
cl::alias ThreadsAlias("j", cl::aliasopt(Threads), cl::Prefix);

// The profile.
Option<bool> ZeroAll("fill-zero-for-all-funcs",
                     "Give counts of 0 to functions without samples",
                     cl::Hidden);
Option<bool> SumTotals("update-total-samples",
                       "Make a function's total the sum of its lines");
Option<bool> TrimCold("trim-cold-profile", "Leave out cold functions");
Option<bool> MarkPreInlined("mark-all-context-preinlined",
                            "Have the compiler inline what was inlined",
                            cl::Hidden);
Option<double> WantedDensity("profile-density-threshold",
                             "Ask for more samples below this density",
                             cl::init(Defaults.WantedDensity));
Option<unsigned>
    DensityCutoff("profile-density-cutoff-hot",
                  "The millionths of all counts that the density is about",
                  cl::init(Defaults.DensityCutoff));

// Contexts.
Option<int> RecursionCycle("compress-recursion",
                           "Fold recursion of up to this many frames (-1: any)",
                           cl::init(-1));
Option<int> ContextDepth("csprof-max-context-depth",
                         "Keep this many callers (-1: all)", cl::init(-1));
Option<int> CallDepth("csprof-max-unsymbolized-context-depth",
                      "With probes, keep this many real calls (-1: all)",
                      cl::init(-1));
Option<bool> MergeCold("csprof-merge-cold-context",
                       "Merge cold contexts (default without the pre-inliner)");
Option<unsigned> ColdDepth("csprof-max-cold-context-depth",
                           "The frames that a merged context keeps",
                           cl::init(Defaults.ColdContextDepth));
Option<bool> InferTailCalls("infer-missing-frames",
                            "With probes, restore frames lost to tail calls",
                            cl::init(Defaults.InferTailCalls));
Option<unsigned> MaxTailCalls("max-search-depth",
                              "The longest chain of tail calls to restore",
                              cl::init(Defaults.MaxTailCalls));
Option<bool> Nest("gen-cs-nested-profile", "Nest contexts in their callers",
                  cl::init(Defaults.Nest));

// The pre-inliner.
Option<bool> PreInline("csspgo-preinliner", "Decide here what is to be inlined",
                       cl::init(Defaults.PreInline));
Option<bool> UseCodeSize("use-context-cost-for-preinliner",
                         "Measure functions by their machine code", cl::Hidden,
                         cl::init(Defaults.PreInliner.UseCodeSize));
Option<bool> Replay("csspgo-replay-preinline", "Inline just what was inlined",
                    cl::Hidden);
Option<unsigned> Bonus("csspgo-preinliner-multiplier-for-previous-inlining",
                       "Favor what was inlined by this factor", cl::Hidden,
                       cl::init(Defaults.PreInliner.PreviousInliningBonus));
Option<unsigned> HotThreshold("sample-profile-hot-inline-threshold",
                              "The threshold for hot calls", cl::Hidden,
                              cl::init(Defaults.PreInliner.HotThreshold));
Option<unsigned> ColdThreshold("sample-profile-cold-inline-threshold",
                               "The threshold for cold calls", cl::Hidden,
                               cl::init(Defaults.PreInliner.ColdThreshold));
Option<unsigned> GrowthLimit("sample-profile-inline-growth-limit",
                             "The factor that a function may grow by",
                             cl::Hidden,
                             cl::init(Defaults.PreInliner.GrowthLimit));
Option<unsigned> MinSize("sample-profile-inline-limit-min",
                         "The size that any function may reach", cl::Hidden,
                         cl::init(Defaults.PreInliner.MinSizeLimit));
Option<unsigned> MaxSize("sample-profile-inline-limit-max",
                         "The size at which inlining stops", cl::Hidden,
                         cl::init(Defaults.PreInliner.MaxSizeLimit));
Option<bool> SortCycles("sort-profiled-scc-member",
                        "Order recursive functions by their calls", cl::Hidden,
                        cl::init(Defaults.PreInliner.SortCycles));

// Listings.
Option<bool> ShowMappings("show-mmap-events", "List the executable mappings");
Option<bool> ShowDensity("show-density", "Print the profile's density");
Option<bool> ShowDetails("show-detailed-warning",
                         "Name each address where a stack was cut");
Option<bool> ShowDisassembly("show-disassembly-only",
                             "List the code, and make no profile");
Option<bool> ShowLocations("show-source-locations", "List it with its lines");
Option<bool> ShowProbes("show-pseudo-probe", "List it with its probes");
Option<bool> ShowCanonical("show-canonical-fname",
                           "List it with the names that profiles use");
Paths ShownFunctions("disassemble-functions", "List only these symbols",
                     cl::value_desc("names"), cl::CommaSeparated);

} // namespace

static bool isGiven(const cl::Option &O) { return O.getNumOccurrences(); }

/// BOLT's form is by address, so nothing that shapes a profile applies to it.
static Error checkBoltOptions() {
  const cl::Option *Taken[] = {&Binaries,    &DebugBinaries, &PerfData,
                               &PerfScripts, &Recordings,    &Pid,
                               &Kernel,      &IgnoreStacks,  &Threads,
                               &Output,      &Encoding,      &ShowMappings};
  for (const auto &Entry : Convert.OptionsMap)
    if (isGiven(*Entry.second) && !is_contained(Taken, Entry.second))
      return makeError("--" + Entry.second->ArgStr +
                       " does not go with --format=bolt");
  if (Binaries.size() > 1)
    return makeError("--format=bolt takes a single --binary",
                     "convert once for each");
  return Error::success();
}

static Error checkOptions() {
  if (Encoding == OutputFormat::Bolt)
    if (Error E = checkBoltOptions())
      return E;
  for (const Paths *Each : {&DebugBinaries, &Packages})
    if (!Each->empty() && Each->size() != Binaries.size())
      return makeError("--" + Each->ArgStr +
                           " must be given once for each --binary",
                       "an empty value stands for the default");
  if (ShowDisassembly)
    return Error::success();
  for (const cl::Option *O : std::initializer_list<const cl::Option *>{
           &ShowLocations, &ShowProbes, &ShowCanonical, &ShownFunctions})
    if (isGiven(*O))
      return makeError("--" + O->ArgStr + " needs --show-disassembly-only");

  bool HasRecordings =
      isGiven(PerfData) || isGiven(PerfScripts) || isGiven(Recordings);
  if (HasRecordings + isGiven(Unsymbolized) + isGiven(SampleProfile) != 1)
    return makeError("exactly one kind of input is needed",
                     "pass recordings (--perfdata, --perfscript), "
                     "--unsymbolized-profile or --llvm-sample-profile");
  if (Output.empty())
    return makeError("no output file given", "pass --output=<file>");
  for (const cl::Option *O : std::initializer_list<const cl::Option *>{
           &Unsymbolized, &SampleProfile, &DataAccesses, &SkipSymbolization})
    if (isGiven(*O) && Binaries.size() > 1)
      return makeError("--" + O->ArgStr + " takes a single --binary");
  if (isGiven(SampleProfile) && (SkipSymbolization || isGiven(DataAccesses)))
    return makeError(
        "--llvm-sample-profile has no addresses",
        "leave out --skip-symbolization and --data-access-perftrace");
  for (const Option<int> *Limit : {&RecursionCycle, &ContextDepth, &CallDepth})
    if (*Limit < -1)
      return makeError("--" + Limit->ArgStr + " must be -1 or more");
  if (DensityCutoff > 1000000)
    return makeError("--profile-density-cutoff-hot must be at most 1000000");
  for (const Option<bool> *O : {&UseMD5, &ListSymbols})
    if (*O && Encoding != OutputFormat::ExtBinary)
      return makeError("--" + O->ArgStr + " needs --format=extbinary");
  return Error::success();
}

static std::vector<BinaryOptions> binaryOptions() {
  std::vector<BinaryOptions> All;
  All.reserve(Binaries.size());
  for (size_t I = 0; I < Binaries.size(); ++I)
    All.push_back({Binaries[I], DebugBinaries.empty() ? "" : DebugBinaries[I],
                   Packages.empty() ? "" : Packages[I], IgnoreProbes,
                   TrustSymbols});
  return All;
}

static GenerationOptions generationOptions() {
  auto Limit = [](int Value) { return Value < 0 ? SIZE_MAX : size_t(Value); };
  GenerationOptions Opts;
  Opts.ZeroAllFunctions = ZeroAll;
  Opts.SumTotals = SumTotals;
  Opts.TrimCold = TrimCold;
  Opts.MarkPreInlined = MarkPreInlined;
  Opts.DensityCutoff = DensityCutoff;
  Opts.WantedDensity = WantedDensity;
  Opts.MaxRecursionCycle = Limit(RecursionCycle);
  Opts.MaxContextDepth = Limit(ContextDepth);
  Opts.MaxCallDepth = Limit(CallDepth);
  Opts.InferTailCalls = InferTailCalls;
  Opts.MaxTailCalls = MaxTailCalls;
  Opts.PreInline = PreInline;
  Opts.PreInliner = {UseCodeSize, Replay,  HotThreshold, ColdThreshold, Bonus,
                     GrowthLimit, MinSize, MaxSize,      SortCycles};
  if (isGiven(MergeCold))
    Opts.MergeColdContexts = MergeCold;
  Opts.ColdContextDepth = ColdDepth;
  Opts.Nest = Nest;
  return Opts;
}

static ConvertOptions convertOptions() {
  ConvertOptions Opts;
  Opts.Binaries = binaryOptions();
  for (const Paths *Some : {&PerfData, &PerfScripts, &Recordings})
    append_range(Opts.Counting.Recordings, *Some);
  Opts.Counting.UseStacks = !IgnoreStacks;
  if (isGiven(Pid))
    Opts.Counting.OnlyPid = Pid;
  Opts.Counting.Kernel = Kernel;
  Opts.Counting.Threads = Threads;
  Opts.Counting.MappingLog = ShowMappings ? &outs() : nullptr;
  Opts.Generation = generationOptions();
  Opts.Output = Output;
  Opts.DisableFree = true;
  Opts.Format.Encoding = Encoding == OutputFormat::Text ? ProfileEncoding::Text
                         : Encoding == OutputFormat::Binary
                             ? ProfileEncoding::Binary
                             : ProfileEncoding::ExtBinary;
  Opts.Format.UseMD5 = UseMD5;
  Opts.ListSymbols = ListSymbols;
  append_range(Opts.UnsymbolizedProfiles, Unsymbolized);
  Opts.SampleProfile = SampleProfile;
  Opts.DataAccessDump = DataAccesses;
  Opts.SkipSymbolization = SkipSymbolization;
  Opts.Base = !UseOffset         ? AddressBase::Zero
              : FromFirstSegment ? AddressBase::FirstSegment
                                 : AddressBase::FirstCodeSegment;
  return Opts;
}

static Error disassemble() {
  Expected<ProfiledBinaries> Opened = openBinaries(binaryOptions());
  if (!Opened)
    return Opened.takeError();
  DisassemblyOptions Opts = {{ShownFunctions.begin(), ShownFunctions.end()},
                             ShowLocations,
                             ShowProbes,
                             ShowCanonical};
  for (const std::unique_ptr<ProfiledBinary> &Binary : *Opened)
    if (Error E = printDisassembly(*Binary, Opts, outs()))
      return E;
  return Error::success();
}

/// Scripts look for llvm-profgen's wording of these.
static void reportQuality(const SampleAccount &Account) {
  if (ShowDetails)
    for (uint64_t Address : Account.BadReturnAddresses)
      reportWarning(
          "Truncated stack sample due to invalid return address at 0x" +
          Twine::utohexstr(Address) +
          ", likely caused by frame pointer omission");
  if (Account.Density > 0 && !Account.hasEnoughSamples())
    reportWarning(formatv(
        "Sample PGO is estimated to optimize better with {0:F1}x more "
        "samples. Please consider increasing sampling rate or profiling "
        "for longer duration to get more samples.",
        Account.WantedDensity / Account.Density));
  if (ShowDensity)
    outs() << format("Functions with density >= %.1f account for %.2f%% total "
                     "sample counts.\n",
                     Account.Density, DensityCutoff / 10000.0);
}

static Error runConvert() {
  if (Error E = checkOptions())
    return E;
  if (ShowDisassembly)
    return disassemble();
  ConvertOptions Opts = convertOptions();
  Expected<SampleAccount> Account =
      Encoding == OutputFormat::Bolt
          ? convertForBolt(Opts.Binaries.front(), Opts.Counting, Output)
          : convertSamples(Opts);
  if (!Account)
    return Account.takeError();
  if (Encoding == OutputFormat::Bolt && !Account->Unsampled.empty())
    return Account->explainEmptiness(Opts.Counting.Recordings.front(),
                                     Binaries.front());
  Account->print(errs());
  reportQuality(*Account);
  return Error::success();
}
