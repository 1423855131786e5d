#!/bin/sh
find b -name '*.pgo' -prune -o -name '*.pgo-notes' -print | sort | while read -r notes; do
  echo "$(basename "$notes" .pgo-notes): $(sed -n 's/^decision //p' "$notes")"
done
for notes in b/*.pgo/*/links/*/notes; do
  [ ! -e "$notes" ] || sed "s|^|$(basename "$(dirname "$notes")") takes |" "$notes"
done
