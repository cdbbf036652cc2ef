#!/usr/bin/env bash
# compare_builds.sh PROGRAM...: every build must print the same bytes for every example and recording.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

results() {
  local scenario
  for scenario in scenarios/examples/*/*.yaml scenarios/recordings/*/*.yaml; do
    "$1" run "$scenario" --format json 2>/dev/null || (($? == 1))
  done
  for scenario in scenarios/examples/{incidents,mcm}/*.yaml; do
    "$1" run "$scenario" --format json --policy intent-ledger --seed 2 2>/dev/null || (($? == 1))
  done
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
results "$1" >"$scratch/expected"
runs=$(grep -c '"digest"' "$scratch/expected")
for program in "${@:2}"; do
  results "$program" >"$scratch/actual"
  diff "$scratch/expected" "$scratch/actual"
  echo "$program agrees with $1 on $runs runs"
done
