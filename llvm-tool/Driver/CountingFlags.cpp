//===- CountingFlags.cpp - The flags that make a program count ------------===//

#include "Driver/CountingFlags.h"
#include "Runtime/CounterHooks.h"
#include "Support/Process.h"
#include "Support/Resources.h"
#include "Support/Stamp.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::pgo;

static std::string passPlugin() {
  return resourcePath("libllvm-pgo-counters.so");
}

CountingFlags pgo::countingFlags(const FlagOptions &Opts) {
  CountingFlags Flags;
  if (Opts.Step == Stage::CSGenerate)
    Flags.Compile = Flags.Link = {"-fcs-profile-generate"};
  else
    Flags.Compile = {"-fprofile-generate"};
  append_values(Flags.Link, Opts.CounterRuntime, "-noprofilelib");
  Flags.Optimizer.emplace_back("-vp-static-alloc=false");
  if (Opts.Step == Stage::Annotate) {
    append_values(Flags.Compile, "-gline-tables-only",
                  "-fdebug-info-for-profiling");
    Flags.Optimizer.emplace_back("-do-counter-promotion=false");
    return Flags;
  }
  Flags.Optimizer.emplace_back("-runtime-counter-relocation");
  // Each function first calls the runtime, unless the project has such a hook.
  append_values(Flags.Compile, "-Xclang", "-default-function-attr", "-Xclang",
                "instrument-function-entry-inlined=" COUNTER_ENTRY_HOOK);
  // Unlike -fprofile-update=atomic, this reaches the linker. It also keeps
  // counts out of registers, where a signal would lose them.
  Flags.Optimizer.emplace_back("-instrprof-atomic-counter-update-all");
  // On AArch64, each update would otherwise call the compiler's library.
  append_values(Flags.Compile, "-mno-outline-atomics", "-Wno-option-ignored");
  if (Opts.LoadablePlugin.empty())
    return Flags;
  // The hash is for compiler caches, which do not look into a plug-in.
  std::string Plugin = passPlugin();
  append_values(Flags.Compile, "-fpass-plugin=" + Plugin, "-Xclang",
                "-default-function-attr", "-Xclang",
                COUNTER_ATTRIBUTE "=" + hashFile(Plugin));
  // Rotation would move a part of a loop ahead of where its trips are counted.
  if (Opts.Step == Stage::Generate)
    append_values(Flags.Compile, "-Xclang", "-default-function-attr", "-Xclang",
                  COUNTER_LOOPS_ATTRIBUTE, "-mllvm",
                  "-enable-post-pgo-loop-rotation=false");
  return Flags;
}

static bool choosesLinker(StringRef Arg) {
  return Arg.starts_with("-fuse-ld=") || Arg.starts_with("--ld-path=") ||
         Arg.starts_with("--target=") || (Arg.starts_with("-B") && Arg != "-B");
}

std::vector<std::string> pgo::lastCountingFlags(ArrayRef<std::string> Compiler,
                                                ArrayRef<std::string> Args) {
  // lld would accept the second, and ignore it.
  std::vector<std::string> Ways[] = {
      {"-Xlinker", "--load-pass-plugin=" + passPlugin()},
      {"-Xlinker", "-plugin=" + resourcePath("libllvm-pgo-gold.so")}};
  for (const std::vector<std::string> &Flags : Ways) {
    ProcessSpec Spec;
    Spec.Args = Compiler;
    append_range(Spec.Args, make_filter_range(Args, choosesLinker));
    append_values(Spec.Args, "-w", "-flto=thin", "-shared", "-nostdlib", "-o",
                  "/dev/null", "-x", "c++", resourcePath("Probe.cpp"));
    append_range(Spec.Args, Flags);
    auto Result = expectedToOptional(runProcess(Spec));
    if (Result && Result->succeeded())
      return Flags;
  }
  return {};
}
