//===- Choices.cpp - What helps one program and hurts the next ------------===//

#include "Driver/Choices.h"

using namespace llvm;
using namespace llvm::pgo;

ArrayRef<Choice> pgo::choices() {
  static constexpr Choice Table[] = {
      {"link-O3", Choice::Link, "-O3"},
      {"link-O2", Choice::Link, "-O2"},
      {"few-jump-tables", Choice::CodeGen, "-min-jump-table-entries=24"},
      {"align-blocks", Choice::CodeGen,
       "-align-all-nofallthru-blocks=4 -align-all-functions=6"},
      {"duplicate-tails", Choice::CodeGen,
       "-tail-dup-placement-threshold=10 "
       "-tail-dup-profile-percent-threshold=10"},
      {"split-functions", Choice::CodeGen, "-enable-split-machine-functions"},
      {"no-ext-tsp", Choice::CodeGen, "-enable-ext-tsp-block-placement=false"},
      {"fewer-cmovs", Choice::CodeGen, "-x86-cmov-converter=true"},
      {"align-functions", Choice::CodeGen, "-align-all-functions=6"},
      {"align-loops-32", Choice::CodeGen,
       "-x86-experimental-pref-innermost-loop-alignment=5"},
      {"align-loops-64", Choice::CodeGen,
       "-x86-experimental-pref-innermost-loop-alignment=6"},
      {"more-hot-code", Choice::Optimizer,
       "-profile-summary-cutoff-hot=999900"},
      {"inline-more", Choice::Optimizer, "-inline-threshold=500"},
      {"inline-less", Choice::Optimizer, "-hot-callsite-threshold=3000"},
      {"more-value-profiles", Choice::Optimizer,
       "-icp-max-prom=6 -icp-max-annotations=8 "
       "-icp-remaining-percent-threshold=15 -icp-total-percent-threshold=2 "
       "-pgo-memop-max-version=6 -pgo-memop-percent-threshold=20"},
      {"full-lto", Choice::FullLTO, ""},
      {"no-rewrites", Choice::Plugin, "-llvm-pgo-skip=fast-paths,hot-switches"},
      {"no-selects", Choice::Plugin, "-llvm-pgo-skip=guess-selects"},
      {"no-clones", Choice::Plugin, "-llvm-pgo-skip=cpu-clones"},
      {"no-loop-versions", Choice::Plugin,
       "-llvm-pgo-skip=guess-trips,version-loops"},
  };
  return Table;
}

const Choice *pgo::findChoice(StringRef Name) {
  const Choice *Found = find_if(choices(), [&](const Choice &C) {
    return C.Name.equals_insensitive(Name);
  });
  return Found == choices().end() ? nullptr : Found;
}
