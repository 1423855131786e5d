#!/bin/sh
# The arguments are the command that configures the optimized build.
set -eu
cp "$(dirname "$0")/hot.h" .
rm -rf plain b
"$@" -B plain -DLLVM_PGO=OFF
cmake --build plain
"$@"
cmake --build b >log 2>&1 || {
  cat log
  exit 1
}
for build in plain b; do
  (cd $build && sh -e ../check.sh) >$build.out
done
test -s plain.out
diff plain.out b.out
