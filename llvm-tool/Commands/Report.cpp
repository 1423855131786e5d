//===- Report.cpp - llvm-pgo report ---------------------------------------===//

#include "Commands/Command.h"
#include "Report/ReportFile.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runReport();
static Command Report("report",
                      "Write an HTML report of a profile and what it gained",
                      runReport);

static cl::opt<std::string> ProfilePath(cl::Positional, cl::desc("[profile]"),
                                        cl::sub(Report),
                                        cl::cat(toolOptions()));

static cl::opt<std::string>
    Output("output", cl::desc("Write to this file (default: report.html)"),
           cl::value_desc("file"), cl::init("report.html"), cl::sub(Report),
           cl::cat(toolOptions()));
static cl::alias OutputAlias("o", cl::desc("Alias for --output"),
                             cl::aliasopt(Output), cl::NotHidden);

static cl::opt<std::string> Title("title", cl::desc("The heading of the page"),
                                  cl::value_desc("text"), cl::sub(Report),
                                  cl::cat(toolOptions()));

static cl::list<std::string>
    Trained("training-binary",
            cl::desc("A binary that was profiled or traced, with line tables"),
            cl::value_desc("file"), cl::sub(Report), cl::cat(toolOptions()));
static cl::list<std::string>
    Plain("plain-binary", cl::desc("A binary built without the profile"),
          cl::value_desc("file"), cl::sub(Report), cl::cat(toolOptions()));
static cl::list<std::string>
    Optimized("optimized-binary", cl::desc("A binary built with the profile"),
              cl::value_desc("file"), cl::sub(Report), cl::cat(toolOptions()));
static cl::list<std::string>
    Traces("trace", cl::desc("A recording, XRay trace or gmon file"),
           cl::value_desc("file"), cl::sub(Report), cl::cat(toolOptions()));
static cl::opt<std::string> ComparisonPath(
    "comparison", cl::desc("What 'llvm-pgo compare --json' wrote"),
    cl::value_desc("file"), cl::sub(Report), cl::cat(toolOptions()));
static cl::opt<std::string>
    SourceDirectory("source-dir", cl::desc("Where relative source paths start"),
                    cl::value_desc("directory"), cl::init("."), cl::sub(Report),
                    cl::cat(toolOptions()));
static cl::opt<unsigned> NumAnnotated(
    "annotate",
    cl::desc("Show the source of the N hottest functions (default: 200)"),
    cl::value_desc("N"), cl::init(ReportOptions().NumAnnotated),
    cl::sub(Report), cl::cat(toolOptions()));

static Error runReport() {
  ReportOptions Opts;
  Opts.Profile = ProfilePath;
  Opts.Traces = Traces;
  Opts.Trained = Trained;
  Opts.Plain = Plain;
  Opts.Optimized = Optimized;
  Opts.Comparison = ComparisonPath;
  Opts.SourceDirectory = SourceDirectory;
  Opts.Output = Output;
  Opts.Title = Title;
  Opts.NumAnnotated = NumAnnotated;
  return writeReport(Opts);
}
