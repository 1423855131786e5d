//===- Show.cpp - llvm-pgo show -------------------------------------------===//

#include "Commands/ProfileOptions.h"
#include "Report/SampleListing.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runShow();
static Command Show("show", "List an instrumented or sample profile", runShow);

namespace {
enum class Format { Text, JSON };

/// A switch of this subcommand.
struct Flag : cl::opt<bool> {
  Flag(StringRef Name, cl::OptionCategory &Category, StringRef Help)
      : cl::opt<bool>(Name, cl::sub(Show), cl::cat(Category), cl::desc(Help)) {}
};
} // namespace

static cl::opt<std::string> Input(cl::Positional, cl::Required, cl::sub(Show),
                                  cl::desc("<profile>"));
static cl::opt<std::string> Output("output", cl::sub(Show),
                                   cl::cat(toolOptions()), cl::init("-"),
                                   cl::value_desc("file"),
                                   cl::desc("Where to write the listing"));
static cl::alias OutputAlias("o", cl::aliasopt(Output),
                             cl::desc("Alias for --output"));
static cl::opt<ProfileKind> Kind(cl::sub(Show), cl::cat(toolOptions()),
                                 cl::desc("Kind of profile:"),
                                 profileKindValues());
static cl::opt<Format> ShowFormat(
    "show-format", cl::sub(Show), cl::cat(toolOptions()),
    cl::desc("Form of the listing"),
    cl::values(clEnumValN(Format::Text, "text", "Text (default)"),
               clEnumValN(Format::JSON, "json", "JSON, for samples")));
static cl::opt<std::string> Function("function", cl::sub(Show),
                                     cl::cat(toolOptions()),
                                     cl::value_desc("name"),
                                     cl::desc("List this function"));
static cl::opt<unsigned>
    TopN("topn", cl::sub(Show), cl::cat(toolOptions()),
         cl::desc("List so many of the hottest functions"));
static Flag AllFunctions("all-functions", toolOptions(), "List every function");
static Flag HotFunctions("hot-func-list", toolOptions(),
                         "List the hot functions");
static Flag DetailedSummary("detailed-summary", toolOptions(),
                            "Say how the counts are distributed");

static cl::list<uint32_t>
    Percentiles("detailed-summary-cutoffs", cl::sub(Show),
                cl::cat(instrOptions()), cl::CommaSeparated,
                cl::value_desc("millionths,..."),
                cl::desc("The shares of all counts to report on"));
static cl::opt<uint64_t>
    Cutoff("value-cutoff", cl::sub(Show), cl::cat(instrOptions()),
           cl::value_desc("count"),
           cl::desc("Leave out functions whose counts are all lower"));
static Flag BelowCutoff("list-below-cutoff", instrOptions(),
                        "Name only the functions below --value-cutoff");
static Flag Counts("counts", instrOptions(), "List functions' counters");
static Flag CallTargets("ic-targets", instrOptions(),
                        "List the targets of indirect calls");
static Flag MemOpSizes("memop-sizes", instrOptions(),
                       "List the sizes of memory operations");
static Flag VTables("show-vtables", instrOptions(), "List objects' vtables");
static Flag TextForm("text", instrOptions(),
                     "List in the form that merge reads");
static Flag ContextSensitive("showcs", instrOptions(),
                             "List the context-sensitive counts");
static Flag Covered("covered", instrOptions(),
                    "Name only the functions that ran");
static Flag BinaryIDs("binary-ids", instrOptions(), "List the build IDs");
static Flag Version("profile-version", instrOptions(),
                    "Give the version of the format");
static Flag Traces("temporal-profile-traces", instrOptions(),
                   "List the temporal traces");

static Flag JSON("json", sampleOptions(), "The same as --show-format=json");
static Flag Symbols("show-prof-sym-list", sampleOptions(),
                    "List the program's symbols");
static Flag Sections("show-sec-info-only", sampleOptions(),
                     "List only the sections of the file");

static void readSharedOptions(ListingOptions &Opts) {
  Opts.AllFunctions = AllFunctions;
  Opts.Function = Function;
  Opts.DetailedSummary = DetailedSummary;
  Opts.HotFunctions = HotFunctions;
  Opts.TopN = TopN;
}

static Error showInstr(raw_fd_ostream &OS) {
  if (ShowFormat == Format::JSON)
    return makeError("JSON output is not supported for instrumented profiles",
                     "--text gives a form that is easy to parse");
  constexpr uint32_t Whole = 1000000;
  if (any_of(Percentiles, [](uint32_t Share) { return Share >= Whole; }))
    return makeError("--detailed-summary-cutoffs must be below 1000000",
                     "990000 is 99%");
  if (HotFunctions && !Percentiles.empty() &&
      *max_element(Percentiles) < 990000)
    return makeError("--hot-func-list needs a cutoff of 990000 or more",
                     "add one to --detailed-summary-cutoffs");
  InstrListingOptions Opts;
  readSharedOptions(Opts);
  Opts.ContextSensitive = ContextSensitive;
  Opts.TextForm = TextForm;
  Opts.Counts = Counts;
  Opts.CallTargets = CallTargets;
  Opts.MemOpSizes = MemOpSizes;
  Opts.VTables = VTables;
  Opts.BinaryIDs = BinaryIDs;
  Opts.Version = Version;
  Opts.Traces = Traces;
  Opts.Covered = Covered;
  Opts.Cutoff = Cutoff;
  Opts.BelowCutoff = BelowCutoff;
  Opts.Percentiles = Percentiles;
  return listInstrProfile(Input, Opts, OS);
}

static Error showSamples(raw_fd_ostream &OS) {
  SampleListingOptions Opts;
  readSharedOptions(Opts);
  Opts.JSON = JSON || ShowFormat == Format::JSON;
  Opts.Symbols = Symbols;
  Opts.Sections = Sections;
  if (Opts.JSON && !AllFunctions && !Function.empty())
    return makeError("JSON output always holds every function",
                     "leave out --function");
  return listSampleProfile(Input, Opts, OS);
}

static Error runShow() {
  if (Error E = refuseOtherKindsOptions(Show, Kind))
    return E;
  if (Error E = refuseOverwriting({Input}, Output))
    return E;
  return writeFile(Output,
                   Kind == ProfileKind::Sample ? showSamples : showInstr);
}
