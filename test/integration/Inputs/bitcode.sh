#!/bin/sh
llvm-objcopy --dump-section=.llvm.lto=/dev/stdout "$1" /dev/null | llvm-dis
