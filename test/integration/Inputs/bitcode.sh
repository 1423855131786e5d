#!/bin/sh
# bitcode.sh <llvm-pgo's directory> <source file>
for twin in "$1"/objects/*.o; do
  text=$(llvm-dis "$twin" -o -)
  case $text in *"source_filename = \"$2\""*) echo "$text" ;; esac
done | grep .
