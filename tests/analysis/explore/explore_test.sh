#!/bin/bash
# The explore command from outside: its files, shards, --match and Ctrl-C.
set -euo pipefail
SCALERACE=$(realpath "$SCALERACE")
logs=$PWD/docs/samples/incident
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp tests/analysis/explore/scenarios/up-and-down.yaml "$scratch"
cd "$scratch"

fail() {
  echo "FAILED: $1" >&2
  exit 1
}
has() { grep -qF -- "$2" "$1" || fail "$1 lacks $2"; }
exits() {
  local wanted=$1 code=0
  shift
  "$SCALERACE" "$@" >output 2>error || code=$?
  [ "$code" = "$wanted" ] || fail "$* gave exit $code: $(cat error)"
}

search=(explore up-and-down.yaml --set duration=14m --policy naive --faults api-fault --runs 95)

# Every finding replays, and passes its case.
exits 1 "${search[@]}" --format json --jobs 2
has output '"runs": 95'
mv output whole.json
for file in findings/*.yaml; do
  has whole.json "\"scenario\": \"$file\""
  exits 1 run "$file"
done
exits 0 test findings
mv findings whole

# Shards write nothing, and merge into the same report and the same files.
for index in 0 1 2; do
  exits 0 "${search[@]}" --shard "$index/3" --jobs 1
  mv output "shard-$index.json"
done
[ ! -e findings ] || fail "a shard wrote findings"
exits 1 merge shard-2.json shard-0.json shard-1.json --format json
cmp output whole.json
diff -r findings whole
exits 0 explore up-and-down.yaml --set duration=14m --policy naive --faults hang --runs 10 --shard 2/3
mv output foreign.json
exits 2 merge shard-0.json shard-1.json foreign.json
has error foreign.json

# With no finding it says what was tried, and makes no folder.
exits 0 explore up-and-down.yaml --set duration=5m --policy intent-ledger --runs 10 --out none
has output "No finding in 10 runs"
has output "nothing in the scenario that it can affect"
[ ! -e none ] || fail "a folder was made for no finding"
exits 2 explore up-and-down.yaml --out up-and-down.yaml/findings

# The logs' incident has other explanations than the one that `timeline` guesses.
exits 0 timeline "$logs"/*.gz --year 2024 --to-scenario incident.yaml
exits 1 explore incident.yaml --match --faults api-fault,cloud-fault --runs 20 --out explanations
has output "mcm slow-api + out-of-capacity"
exits 1 explore incident.yaml --match --set events.2.at=6m --faults hang --runs 100 --out explanations
has output "mcm hang"
exits 0 test explanations
exits 0 explore up-and-down.yaml --match --runs 10 --set duration=5m \
  --set 'observed={series: {nodeGroups.workers.target: [[0s, 4], [9s, 40]]}}'
has output "No explanation"

# Ctrl-C reports the runs so far.
code=0
timeout --foreground --preserve-status -s INT 2 "$SCALERACE" explore up-and-down.yaml --runs 100000000 --jobs 1 --out stopped \
  --format json >output 2>error || code=$?
[ "$code" = 130 ] || fail "an interrupted search gave exit $code"
has output '"findings"'
[ -z "$(find . -name '*.part')" ] || fail "a file was left half written"
