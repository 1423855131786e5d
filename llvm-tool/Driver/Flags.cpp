//===- Flags.cpp - The one table of compiler and linker flags -------------===//

#include "Driver/Flags.h"
#include "Driver/CountingFlags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
class FlagTable {
public:
  explicit FlagTable(const FlagOptions &Opts);
  BuildFlags Flags;

private:
  void compile(std::initializer_list<std::string> Words) {
    append_range(Flags.Compile, Words);
  }
  void link(std::initializer_list<std::string> Words) {
    append_range(Flags.Link, Words);
  }
  void both(const std::string &Word) {
    compile({Word});
    link({Word});
  }
  /// lld, GNU ld and mold all take this spelling.
  void linkTime(const std::string &Option) {
    link({"-Xlinker", "-plugin-opt=" + Option});
  }
  /// An option of the optimizer, which under LTO runs in the linker too.
  void optimizer(const std::string &Option) {
    compile({"-mllvm", Option});
    if (LTO != LTOKind::Off)
      linkTime(Option);
  }

  void addLTO();
  void addCounting();
  void addSampling();
  void addProfile();
  void addDefaults();
  void addPasses();
  void addCaution();
  void addChoice(const Choice &C);
  void addTuning();

  const FlagOptions &Opts;
  LTOKind LTO;
};
} // namespace

void FlagTable::addLTO() {
  if (LTO == LTOKind::Off)
    return compile({"-fno-lto"});
  both(LTO == LTOKind::Thin ? "-flto=thin" : "-flto=full");
  // Without this at the link, lld takes the native half and skips LTO.
  link({"-ffat-lto-objects"});
  Flags.Archive.emplace_back("-ffat-lto-objects");
}

void FlagTable::addCounting() {
  CountingFlags Counting = countingFlags(Opts);
  append_range(Flags.Compile, Counting.Compile);
  append_range(Flags.Link, Counting.Link);
  for (const std::string &Option : Counting.Optimizer)
    optimizer(Option);
}

std::vector<std::string> pgo::samplingMarks(Mode Method) {
  // Probes turn unique names on, and those hold a hash of the source's path.
  if (Method == Mode::CSSPGO)
    return {"-fpseudo-probe-for-profiling",
            "-fno-unique-internal-linkage-names"};
  if (Method == Mode::AutoFDO)
    return {"-fdebug-info-for-profiling"};
  return {};
}

void FlagTable::addSampling() {
  append_range(Flags.Compile, samplingMarks(Opts.Method));
  if (Opts.Method == Mode::CSSPGO)
    link({"-fpseudo-probe-for-profiling"});
  link({"-Wl,--build-id"});
  if (Opts.Step == Stage::Use)
    return;
  compile({"-gline-tables-only"});
  if (Opts.Method == Mode::CSSPGO)
    compile({"-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer"});
}

void FlagTable::addProfile() {
  if (isSampling(Opts.Method)) {
    both("-fprofile-sample-use=" + Opts.Profile);
    optimizer("-sample-profile-use-profi");
    optimizer("-salvage-stale-profile");
    optimizer("-salvage-unused-profile");
    if (Opts.TraceMatching && Opts.Method == Mode::AutoFDO)
      compile({"-mllvm", "-report-profile-staleness"});
  } else {
    both("-fprofile-use=" + Opts.Profile);
    optimizer("-no-pgo-warn-mismatch");
    if (Opts.TraceMatching)
      compile({"-mllvm", "-pgo-trace-func-hash="});
  }
  // Staleness is reported once, not for each function, and never by -Werror.
  compile({"-Wno-backend-plugin", "-Wno-profile-instr-unprofiled",
           "-Wno-profile-instr-out-of-date"});
  if (Opts.DependsOnProfile)
    compile({"-Xclang", "-fdepfile-entry=" + Opts.Profile});
  // A ThinLTO cache ignores what a context-sensitive profile holds, but not a
  // function attribute.
  if (!Opts.ProfileHash.empty())
    compile({"-Xclang", "-default-function-attr", "-Xclang",
             "llvm-pgo-profile=" + Opts.ProfileHash});
}

/// What measures as a gain across programs, once there is a profile.
void FlagTable::addDefaults() {
  optimizer("-hot-callsite-threshold=10000");
  if (Opts.Step == Stage::Use)
    optimizer("-enable-ext-tsp-block-placement");
  // Other input may spend its time where training did not. Optimized for size,
  // a loop there would be several times slower than in the plain build.
  optimizer("-pgso=false");
  if (Opts.hasPasses())
    return addPasses();
  // So would a loop that stays scalar for its few trips in training.
  optimizer("-loop-vectorize-with-block-frequency=false");
}

void FlagTable::addPasses() {
  compile({"-fpass-plugin=" + Opts.Plugin});
  // Clones and loop versions gain from a vectorizer that knows trip counts. Its
  // own least mean of 16 would make a loop of 10 trips take twice as long.
  optimizer("-vectorizer-min-trip-count=7");
  // Our pass guess-selects does this by the profile. A clang for another CPU
  // may lack the option.
  if (Triple(sys::getProcessTriple()).isX86())
    optimizer("-x86-cmov-converter=false");
  // Without -Xclang the assembler would get this too, and it has no plug-in.
  if (!isSampling(Opts.Method))
    compile(
        {"-Xclang", "-mllvm", "-Xclang", "-llvm-pgo-profile=" + Opts.Profile});
}

/// The thresholds are those of -O2 for a call that no profile tells of.
void FlagTable::addCaution() {
  optimizer("-hot-callsite-threshold=225");
  optimizer("-locally-hot-callsite-threshold=225");
  optimizer("-inline-enable-cost-benefit-analysis=false");
  optimizer("-disable-sample-loader-inlining");
}

void FlagTable::addChoice(const Choice &C) {
  for (StringRef Word : split(C.Options, ' ')) {
    std::string Option = Word.str();
    switch (C.Kind) {
    case Choice::CodeGen:
      if (Opts.Step != Stage::Use)
        break;
      if (LTO == LTOKind::Off)
        compile({"-mllvm", Option});
      else
        linkTime(Option);
      break;
    case Choice::Link:
      link({Option});
      break;
    case Choice::Optimizer:
      optimizer(Option);
      break;
    case Choice::Plugin:
      if (Opts.hasPasses())
        compile({"-mllvm", Option});
      break;
    case Choice::FullLTO:
      break;
    }
  }
}

void FlagTable::addTuning() {
  for (const Choice *C : Opts.Tuned.Choices)
    addChoice(*C);
  if (!Opts.hasPasses() || Opts.Tuned.Unpredictable.empty())
    return;
  // To ask for any remark keeps source positions, without debug information.
  compile({"-Rpass=llvm-pgo-positions"});
  optimizer("-speculate-unpredictables");
  for (const std::string &Position : Opts.Tuned.Unpredictable)
    compile({"-mllvm", "-llvm-pgo-unpredictable=" + Position});
}

FlagTable::FlagTable(const FlagOptions &Opts) : Opts(Opts), LTO(Opts.LTO) {
  if (Opts.Step == Stage::Plain)
    return;
  if (LTO == LTOKind::Thin && Opts.readsProfile() &&
      Opts.Tuned.has(Choice::FullLTO))
    LTO = LTOKind::Full;
  // The first counters go in long before LTO, which would only cost time.
  if (Opts.counts() && Opts.Step != Stage::CSGenerate)
    LTO = LTOKind::Off;
  else
    addLTO();

  if (isSampling(Opts.Method))
    addSampling();
  else // Key static functions by base name, so that a profile is portable.
    optimizer("-static-func-full-module-prefix=false");
  if (Opts.counts())
    addCounting();
  if (!Opts.readsProfile())
    return;
  addProfile();
  if (Opts.IsHasty)
    for (StringRef Option : hastyOptions())
      optimizer(Option.str());
  if (Opts.KeepsSections)
    optimizer("-profile-guided-section-prefix=false");
  if (Opts.IsCautious) {
    addCaution();
  } else {
    addDefaults();
    addTuning();
  }
}

BuildFlags pgo::flagsFor(const FlagOptions &Opts) {
  return FlagTable(Opts).Flags;
}

ArrayRef<StringLiteral> pgo::hastyOptions() {
  // The fast register allocator would make frames several times as large.
  static constexpr StringLiteral Options[] = {"-fast-isel",
                                              "-disable-lsr",
                                              "-enable-misched=false",
                                              "-disable-block-placement",
                                              "-disable-machine-licm",
                                              "-disable-machine-cse",
                                              "-disable-machine-sink",
                                              "-disable-branch-fold",
                                              "-disable-early-taildup",
                                              "-disable-copyprop",
                                              "-disable-peephole"};
  return Options;
}

std::vector<std::string> pgo::boltLinkFlags() {
  return {"-Wl,--emit-relocs", "-Wl,--build-id"};
}
