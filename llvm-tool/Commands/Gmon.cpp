//===- Gmon.cpp - llvm-pgo gmon -------------------------------------------===//

#include "Commands/Command.h"
#include "Report/GprofListing.h"
#include "Support/Files.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runGmon();
static Command Gmon("gmon",
                    "Show the flat profile and call graph of a -pg program",
                    runGmon);

static cl::opt<std::string> Program(cl::Positional, cl::Required,
                                    cl::desc("<binary>"), cl::sub(Gmon),
                                    cl::cat(toolOptions()));
static cl::list<std::string> Inputs(cl::Positional, cl::desc("[gmon.out...]"),
                                    cl::sub(Gmon), cl::cat(toolOptions()));

static cl::opt<bool> Flat("flat-profile", cl::desc("Print the flat profile"),
                          cl::sub(Gmon), cl::cat(toolOptions()));
static cl::alias FlatAlias("p", cl::desc("Alias for --flat-profile"),
                           cl::aliasopt(Flat), cl::Grouping, cl::NotHidden);

static cl::opt<bool> Graph("graph", cl::desc("Print the call graph"),
                           cl::sub(Gmon), cl::cat(toolOptions()));
static cl::alias GraphAlias("q", cl::desc("Alias for --graph"),
                            cl::aliasopt(Graph), cl::Grouping, cl::NotHidden);

static cl::opt<bool> Unused("display-unused-functions",
                            cl::desc("List functions that never ran too"),
                            cl::sub(Gmon), cl::cat(toolOptions()));
static cl::alias UnusedAlias("z",
                             cl::desc("Alias for --display-unused-functions"),
                             cl::aliasopt(Unused), cl::Grouping, cl::NotHidden);

static cl::opt<bool> Brief("brief",
                           cl::desc("Do not explain the columns (always so)"),
                           cl::sub(Gmon), cl::cat(toolOptions()));
static cl::alias BriefAlias("b", cl::desc("Alias for --brief"),
                            cl::aliasopt(Brief), cl::Grouping, cl::NotHidden);

static cl::opt<bool> NoDemangle("no-demangle",
                                cl::desc("Print symbols as they are"),
                                cl::sub(Gmon), cl::cat(toolOptions()));

static Error runGmon() {
  std::vector<std::string> Paths = Inputs;
  if (Paths.empty())
    Paths = {"gmon.out"};
  std::vector<std::unique_ptr<MemoryBuffer>> Files;
  for (StringRef Path : Paths)
    if (Error E = readFile(Path).moveInto(Files.emplace_back()))
      return E;
  Expected<GmonProfile> Profile = loadGmonProfile(Program, Files);
  if (!Profile)
    return Profile.takeError();

  GprofListingOptions Opts;
  Opts.FlatProfile = Flat || !Graph;
  Opts.CallGraph = Graph || !Flat;
  Opts.Unused = Unused;
  Opts.Demangle = !NoDemangle;
  return writeFile("-", [&](raw_ostream &OS) {
    printGprofListing(*Profile, Opts, OS);
    return Error::success();
  });
}
