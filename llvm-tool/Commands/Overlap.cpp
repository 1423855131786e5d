//===- Overlap.cpp - llvm-pgo overlap -------------------------------------===//

#include "Report/Overlap.h"
#include "Commands/ProfileOptions.h"
#include "Support/Files.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runOverlap();
static Command Overlap("overlap", "Say how alike two profiles are", runOverlap);

static cl::opt<std::string> Base(cl::Positional, cl::Required, cl::sub(Overlap),
                                 cl::desc("<base profile>"));
static cl::opt<std::string> Test(cl::Positional, cl::Required, cl::sub(Overlap),
                                 cl::desc("<test profile>"));
static cl::opt<std::string> Output("output", cl::sub(Overlap),
                                   cl::cat(toolOptions()), cl::init("-"),
                                   cl::value_desc("file"),
                                   cl::desc("Where to write the result"));
static cl::alias OutputAlias("o", cl::aliasopt(Output),
                             cl::desc("Alias for --output"));
static cl::opt<ProfileKind> Kind(cl::sub(Overlap), cl::cat(toolOptions()),
                                 cl::desc("Kind of profile:"),
                                 profileKindValues());
static cl::opt<std::string>
    Function("function", cl::sub(Overlap), cl::cat(toolOptions()),
             cl::value_desc("text"),
             cl::desc("List the functions whose names contain this"));
static cl::opt<uint64_t>
    Cutoff("value-cutoff", cl::sub(Overlap), cl::cat(toolOptions()),
           cl::init(OverlapOptions().Cutoff), cl::value_desc("count"),
           cl::desc("List the functions with so high a count in the test"));
static cl::opt<bool>
    ContextSensitive("cs", cl::sub(Overlap), cl::cat(instrOptions()),
                     cl::desc("Compare the context-sensitive counts"));
static cl::opt<uint64_t>
    SimilarityCutoff("similarity-cutoff", cl::sub(Overlap),
                     cl::cat(sampleOptions()), cl::value_desc("millionths"),
                     cl::desc("List the functions that are less similar"));

static Error runOverlap() {
  if (Error E = refuseOtherKindsOptions(Overlap, Kind))
    return E;
  if (Error E = refuseOverwriting({Base, Test}, Output))
    return E;
  OverlapOptions Opts;
  Opts.Base = Base;
  Opts.Test = Test;
  Opts.Function = Function;
  Opts.Cutoff = Cutoff;
  Opts.SimilarityCutoff = SimilarityCutoff / 1e6;
  Opts.ContextSensitive = ContextSensitive;
  return writeFile(Output, [&](raw_fd_ostream &OS) {
    return Kind == ProfileKind::Sample ? printSampleOverlap(Opts, OS)
                                       : printInstrOverlap(Opts, OS);
  });
}
