#!/bin/sh
code=$(llvm-objdump -d "$1") && echo "$code" | grep -q '<main>:' &&
  ! echo "$code" | grep -Eq '(call|bl).*<step>'
