#!/bin/sh
set -eu
clang "$@" -o plain
./plain >expected
./app >actual
test -s actual
diff expected actual
