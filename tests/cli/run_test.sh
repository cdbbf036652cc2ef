#!/bin/bash
# The backticks and dollars in quotes are meant as they stand.
# shellcheck disable=SC2016
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# The verdict comes first, and the last line replays the run.
exits 1 run lost-reply.yaml --seed 4 --set 'description=it'\''s $HOME'
head -n 1 out >first
has first 'Violated: double-scale-down'
has out 'Cluster Autoscaler 1.19.0 (matches recordings)'
lacks out $'\e'
mv out original
scalerace() { "$SCALERACE" "$@"; }
eval "$(sed -n 's/^Replay: //p' original)" >replayed || true
same original replayed

exits 0 run lost-reply.yaml --policy intent-ledger
has out 'No check violated'
has out 'lowered the target of a'
exits 1 run lost-reply.yaml --seeds 3
has out 'double-scale-down on 3 of 3 seeds'
exits 0 run waves.yaml --set autoscaler.version=1.99.0
has out 'newer than any modelled'

# Clock times, a diagram, a trace and a page.
exits 1 run lost-reply.yaml --set start=2024-12-14T21:39:00Z --format markdown --trace trace.jsonl --html run.html
has out '| 21:39:15.0 |'
has out '```mermaid'
has run.html '<svg'
matches trace.jsonl '^\{"version":1,"record":"header","scenario":"lost-reply"'
has trace.jsonl '"actor":"autoscaler","record":"target-changed","group":"a","from":6'

# What `show` prints runs alike, from a file or from standard input.
exits 1 run lost-reply.yaml --format json
grep '"digest"' out >digest
for format in text json; do
  exits 0 show lost-reply.yaml --format "$format"
  mv out shown
  exits 1 run - --format json <shown
  has out "$(cat digest)"
done

# A fault that touches nothing warns in `run` and fails in `test`.
idle='events=[{at: 1m, do: cloud-fault, nodeGroup: a, mode: out-of-capacity, for: 1s}]'
exits 0 run waves.yaml --set "$idle"
has err 'warning: the fault events.0 (cloud-fault at 1m) had no effect'
exits 1 test waves.yaml --set "$idle"
has out 'had no effect'

# `--policy` never overrides a case's own, and a failure says how to replay it.
exits 0 test lost-reply.yaml waves.yaml --junit junit.xml
has out '3 of 3 cases passed'
has junit.xml '<testsuites name="scalerace" tests="3" failures="0" errors="0" time='
exits 1 test lost-reply.yaml --policy intent-ledger --junit junit.xml
has out '1 of 2 cases passed, 1 failed'
has out 'Replay: scalerace run lost-reply.yaml --policy intent-ledger --seed 1'
has junit.xml '<failure message="seed 1: double-scale-down was not violated">'
exits 0 test lost-reply.yaml --set cases.1.policy=candidate --candidate intent-ledger
exits 0 test . --seeds 1
has err 'skipped, as no scenario: ./deploy/shoot.yaml'
exits 2 test deploy

# A recording is met by its own run, and not by another.
recording=$root/scenarios/recordings/mcm/2021-scale-down.yaml
exits 0 test "$recording" --seeds 2
has out 'Median distance'
exits 1 test "$recording" --seeds 2 --set autoscaler.flags.scale-down-unneeded-time=2m

exits 0 compare lost-reply.yaml --policy naive --policy intent-ledger --seeds 3
has out 'No violation under intent-ledger; naive violates a check'
matches out 'double-scale-down +3 of 3 +0 of 3'
has out 'They first differ at'

# A forgotten unit leaves pods that fit no node.
exits 0 run starter --set workloads.web.requests.cpu=500
has err 'the pods stay pending'

# The report names the cause of the second scale-up.
exits 1 run overprovisioning --format json
has out 'mistook 2 terminating nodes'
exits 1 run double-scale-down --format json
matches out 'MCM had not begun the deletion: the earlier change was behind [0-9]+ items'

# Of many observed series, the farthest come first and the rest take one row.
{
  echo 'duration: 2m'
  echo "workloads: [$(seq -s, -f '{name: w%g, replicas: 1}' 20)]"
  echo "observed: {series: {$(seq -s, -f 'workloads.w%g.replicas: [[0s, 1]]' 19), workloads.w20.replicas: [[0s, 2]]}}"
} >many-series.yaml
exits 0 run many-series.yaml
matches out 'workloads.w20.replicas +infinite +too far'
matches out '8 more, none farther +within'
