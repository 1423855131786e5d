#!/bin/sh
# Succeeds if each file holds code that BOLT has laid out.
for file; do
  llvm-readelf -S "$file" | grep -q '\.bolt\.org\.text' || exit 1
done
