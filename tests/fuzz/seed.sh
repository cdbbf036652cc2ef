#!/usr/bin/env bash
# usage: seed.sh SCALERACE TARGET FOLDER
# Fills FOLDER/corpus with a target's first inputs, and writes FOLDER/words, its dictionary.
set -euo pipefail
scalerace=$1 target=$2 corpus=$3/corpus words=$3/words

# pieces LINES FILE...: short inputs are quick to run, and a change in one is more likely to matter.
pieces() {
  local lines=$1 file
  for file in "${@:2}"; do zcat -f "$file" | split -l "$lines" - "$corpus/${file//\//-}."; done
}

shard() {
  local index
  for index in 0 1; do "$scalerace" "$@" --shard "$index/2" >"$corpus/$1-$index"; done
  cat "$corpus/$1"-[01] >"$corpus/$1"
}

seed_shards() {
  local scenario=tests/cli/data/lost-reply.yaml
  shard compare "$scenario" --policy naive --policy intent-ledger --seeds 2
  shard test "$scenario" tests/cli/data/waves.yaml --policy intent-ledger
  shard sweep tests/cli/data/waves.yaml --vary nodeGroups.a.max=3,9 --require 'pendingP99 < 1m' --seeds 2
  shard explore docs/samples/healthy.yaml --policy naive --runs 100
}

seed_logs() {
  local folder file
  pieces 40 tests/analysis/timeline/logs/*/*.gz
  for folder in tests/analysis/timeline/logs/*; do
    for file in "$folder"/*.gz; do
      # A whole incident, less the lines that repeat but for their times.
      zcat "$file" | awk '{ line = substr($0, 30); gsub(/[0-9:.]+[0-9][0-9]/, "", line) } !seen[line]++'
      printf '\f'
    done >"$corpus/${folder##*/}"
  done
}

mkdir -p "$corpus"
case $target in
  scenario)
    sources=(scenarios/format models)
    pieces 1000 scenarios/examples/*/*.yaml docs/samples/{,found/}*.yaml tests/{scenarios/format,running/exec,analysis/explore/scenarios}/*.yaml
    ;;
  set) sources=(scenarios/format models) ;;
  duration) sources=(sim/time.cpp) ;;
  quantity) sources=(models/objects/quantity.cpp) ;;
  manifests)
    sources=(import/manifests)
    cp docs/samples/{deploy,eks}/*.yaml "$corpus"
    pieces 150 tests/import/manifests/exports/*/*.yaml
    ;;
  terraform)
    sources=(import/terraform import/manifests/groups/kops.cpp)
    cp docs/samples/terraform/* tests/import/manifests/terraform/* "$corpus"
    ;;
  series)
    sources=(import/series)
    cp docs/samples/*.csv "$corpus"
    ;;
  logs)
    sources=(import/logs)
    seed_logs
    ;;
  protocol) sources=(running/exec) ;;
  shard)
    sources=(reports/json/shard_results.cpp)
    seed_shards
    ;;
  *)
    echo "There is no fuzz target $target: see tests/fuzz/targets.h." >&2
    exit 2
    ;;
esac

# The words that a parser knows are the short string literals in its source.
grep -rhv '^#include' "${sources[@]}" | grep -oE '"([^"\\]|\\.)*"' | LC_ALL=C grep -E '^"[] -[^-~]{1,48}"$' |
  sort -u >"$words"
