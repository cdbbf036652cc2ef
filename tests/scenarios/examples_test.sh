#!/usr/bin/env bash
# Every built-in example meets its cases, and every founding incident shows under `naive`.
set -euo pipefail

"$SCALERACE" test scenarios/examples

for file in scenarios/examples/incidents/*.yaml; do
  status=0
  "$SCALERACE" run "$(basename "$file" .yaml)" --policy naive >/dev/null || status=$?
  if ((status != 1)); then
    echo "$file: exit $status under naive, not 1"
    exit 1
  fi
done

# What `show` prints runs to the same digest.
digest() { { "$SCALERACE" run "$1" --format json || (($? == 1)); } | jq -er .digest; }
for file in scenarios/examples/*/*.yaml; do
  expected=$(digest "$file")
  for format in text json; do
    if [[ $("$SCALERACE" show "$file" --format "$format" | digest -) != "$expected" ]]; then
      echo "$file: shown as $format, it runs differently"
      exit 1
    fi
  done
done
