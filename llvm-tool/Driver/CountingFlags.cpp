//===- CountingFlags.cpp - The flags that make a program count ------------===//

#include "Driver/CountingFlags.h"
#include "Runtime/CounterFile.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::pgo;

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
  return Flags;
}
