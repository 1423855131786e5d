//===- Plugin.cpp - The pass plug-in that clang and opt load --------------===//
//
// This puts each pass of PassRegistry.def at its position in clang's pipeline,
// and lets opt run it by name.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::pgo;

static cl::list<std::string>
    Skipped("llvm-pgo-skip", cl::CommaSeparated, cl::value_desc("names"),
            cl::desc("Optimizing passes to leave out, or 'all'"));

namespace {
enum class Position {
  /// Before any instrumentation, probe or profile.
  Start,
  /// After the first clean-up, where counters go in or their profile is read.
  BeforeCounters,
  /// Ahead of each SimplifyCFG, which is what turns a branch into a select.
  Peephole,
  /// Once the inliner has done its work on the translation unit. Under LTO that
  /// is before context-sensitive instrumentation, which then gives the code
  /// that a pass adds counts of its own.
  AfterInlining,
  /// When the module is about to be summarized for ThinLTO.
  BeforeThinLink,
  /// In a fat object, once the bitcode has been put aside.
  BeforeMachineCode,
};

template <typename Unit> struct PluginPass {
  StringLiteral Name;
  Position Where;
  PreservedAnalyses (*Run)(Unit &, AnalysisManager<Unit> &);

  /// The others give the names that a profile and a link depend on.
  bool optimizes() const {
    return Where > Position::Start && Where <= Position::AfterInlining;
  }
  bool isSkipped() const {
    return optimizes() &&
           (is_contained(Skipped, Name) || is_contained(Skipped, "all"));
  }
};
} // namespace

static constexpr PluginPass<Module> ModulePasses[] = {
#define MODULE_PASS(NAME, POSITION, FUNCTION)                                  \
  {NAME, Position::POSITION, FUNCTION},
#include "Plugin/PassRegistry.def"
};

static constexpr PluginPass<Function> FunctionPasses[] = {
#define FUNCTION_PASS(NAME, POSITION, FUNCTION)                                \
  {NAME, Position::POSITION, FUNCTION},
#include "Plugin/PassRegistry.def"
};

namespace {
/// A pass manager tells passes apart by type, so each entry gets its own. Then
/// options such as -print-after know it by its name.
template <const auto &Registry, size_t Index> struct Registered {
  static constexpr auto Pass = Registry[Index];

  static StringRef name() { return Pass.Name; }
  static bool isRequired() { return !Pass.optimizes(); }
  static void printPipeline(raw_ostream &OS,
                            function_ref<StringRef(StringRef)>) {
    OS << name();
  }
  template <typename Unit>
  static PreservedAnalyses run(Unit &IR, AnalysisManager<Unit> &Analyses) {
    return Pass.Run(IR, Analyses);
  }
};
} // namespace

/// Calls \p Visit with each pass of \p Registry, in order.
template <const auto &Registry, size_t Index = 0, typename Visitor>
static void forEachPass(const Visitor &Visit) {
  if constexpr (Index < std::size(Registry)) {
    Visit(Registered<Registry, Index>());
    forEachPass<Registry, Index + 1>(Visit);
  }
}

template <const auto &Registry, typename Unit>
static void addPassesAt(Position Where, PassManager<Unit> &Passes) {
  forEachPass<Registry>([&](auto Entry) {
    if (Entry.Pass.Where == Where && !Entry.Pass.isSkipped())
      Passes.addPass(std::move(Entry));
  });
}

template <const auto &Registry, typename Unit>
static void registerNames(PassBuilder &Builder) {
  if (PassInstrumentationCallbacks *PIC =
          Builder.getPassInstrumentationCallbacks())
    forEachPass<Registry>([&](auto Entry) {
      PIC->addClassToPassName(Entry.name(), Entry.name());
    });
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, PassManager<Unit> &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        bool Found = false;
        forEachPass<Registry>([&](auto Entry) {
          if (Entry.name() != Name)
            return;
          Found = true;
          Passes.addPass(std::move(Entry));
        });
        return Found;
      });
}

static void checkSkippedNames() {
  for (const std::string &Name : Skipped) {
    auto IsNamed = [&](const auto &P) {
      return P.optimizes() && P.Name == Name;
    };
    if (Name != "all" && none_of(ModulePasses, IsNamed) &&
        none_of(FunctionPasses, IsNamed))
      reportFatalUsageError(Twine("-llvm-pgo-skip: '") + Name +
                            "' is not an optimizing pass of llvm-pgo");
  }
}

static void registerPasses(PassBuilder &Builder) {
  checkSkippedNames();
  registerNames<ModulePasses, Module>(Builder);
  registerNames<FunctionPasses, Function>(Builder);

  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        // At -O0, instrumentation and probes are in the pipeline already.
        ModulePassManager Others = std::exchange(Passes, ModulePassManager());
        addPassesAt<ModulePasses>(Position::Start, Passes);
        Passes.addPass(std::move(Others));
      });
  Builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        addPassesAt<ModulePasses>(Position::BeforeCounters, Passes);
      });
  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        addPassesAt<FunctionPasses>(Position::Peephole, Passes);
      });
  // A fat object's machine code comes through here a second time.
  Builder.registerOptimizerEarlyEPCallback(
      [Added = false](ModulePassManager &Passes, OptimizationLevel,
                      ThinOrFullLTOPhase) mutable {
        addPassesAt<ModulePasses>(std::exchange(Added, true)
                                      ? Position::BeforeMachineCode
                                      : Position::AfterInlining,
                                  Passes);
      });
  Builder.registerOptimizerLastEPCallback([](ModulePassManager &Passes,
                                             OptimizationLevel,
                                             ThinOrFullLTOPhase Phase) {
    if (Phase == ThinOrFullLTOPhase::ThinLTOPreLink)
      addPassesAt<ModulePasses>(Position::BeforeThinLink, Passes);
  });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "llvm-pgo", "1", registerPasses};
}
