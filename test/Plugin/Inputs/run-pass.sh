#!/bin/sh
# run-pass.sh <plug-in> <pass> <IR> [<edits>]
#
# Prints what the pass makes of the IR, under a profile. Each line of <edits> is
# a comment or a sed script, after which the pass must leave that IR alone.
set -eu
plugin=$1 pass=$2
inputs=$(dirname "$0")
run() { opt -load-pass-plugin="$plugin" -S -passes="$1" <"$2"; }

cat "$inputs/profile.ll" "$3" >whole.ll
run "$pass" whole.ll
[ $# -gt 3 ] || exit 0

grep -hv -e '^#' -e '^$' "$inputs/untouchable.sed" "$4" | while read -r edit; do
  sed -e "$edit" whole.ll >edited.ll
  if ! { run verify edited.ll >before.ll && run "$pass" edited.ll >after.ll &&
    diff before.ll after.ll >&2; }; then
    printf '%s\n' "$pass does not leave its input alone after: $edit" >&2
    exit 1
  fi
done
