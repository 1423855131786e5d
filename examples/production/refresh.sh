#!/bin/sh
# Replaces the checked-in profile with one from hosts' recordings.
#
#   refresh.sh <the binary that ran> <perf.data>...
set -eu
binary=$1
shift
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# This step may run on each host instead: a profile is far smaller to ship.
host=0
for recording; do
  host=$((host + 1))
  llvm-pgo convert --binary "$binary" --perfdata "$recording" \
    -o "$scratch/$host.prof"
done
llvm-pgo merge --sample --extbinary "$scratch"/*.prof \
  -o "$(dirname "$0")/words.prof"
