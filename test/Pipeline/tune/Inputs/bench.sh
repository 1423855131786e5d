#!/bin/sh
# A benchmark whose outcome is fixed: it asks the test's function `outcome` what
# a build with these flags does.
home=$(dirname "$1")/..
test -x "$1" || exit
# shellcheck source=/dev/null
. "$(dirname "$0")/outcome.sh"
outcome "$(cat "$home/compile.rsp" "$home/link.rsp")"
