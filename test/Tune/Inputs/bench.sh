#!/bin/sh
# A benchmark whose outcome is fixed: it asks the test's function `outcome` what
# a build with these flags does.
home=${1%%/mirror/*}
test -x "$1" || exit
# shellcheck source=/dev/null
. "$(dirname "$0")/outcome.sh"
mode=instr
llvm-pgo show --showcs "$home/compiler.profile" | grep -q 'Total functions: [1-9]' && mode=cs
outcome "mode=$mode $(cat "$home/compile.rsp" "$home/link.rsp")"
