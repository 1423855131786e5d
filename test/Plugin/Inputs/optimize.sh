#!/bin/sh
set -eu
rm -rf pgo-counts
llvm-pgo flags --stage=generate >generate.rsp
clang -O2 @generate.rsp "$@" -o app
./app >/dev/null
llvm-pgo merge pgo-counts/*.counts -o profile
llvm-pgo flags --stage=use --profile=profile -- clang >use.rsp
clang -O2 -g -fverify-intermediate-code @use.rsp "$@" -o app 2>&1
