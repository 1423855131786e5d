#!/usr/bin/env bash
# expect.sh <count>
#
# Checks that tick.h's function was entered <count> times, that its call site
# agrees and that no process lost counts. Then removes the counts.
set -euo pipefail
llvm-pgo merge pgo-counts/*.counts -o profile 2>&1 | count 0
llvm-pgo show --function=tick --counts --ic-targets profile >shown
grep -F "Block counts: [$1]" shown
grep -E "\[ +0, +tick, +$1 \]" shown
rm pgo-counts/*.counts
