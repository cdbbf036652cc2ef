#!/bin/bash
# The prevent command from outside, on real logs. What it accepts must survive a search with another seed.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# Writes a line for each remedy of the JSON in `out`, such as `returns: policy=stock`.
remedies() {
  python3 -c '
import json
for remedy in json.load(open("out"))["remedies"]:
    assert remedy["why"] and remedy["prevents"] == (remedy["flaw"] is None) == (remedy["metrics"] is not None)
    print((remedy["flaw"] or "prevents") + ":", *remedy["set"])' >remedies
}

# survive LOGS KINDS
survive() {
  local settings
  rm -f incident.yaml
  exits 0 timeline "$root/tests/analysis/$1" --year 2026 --to-scenario incident.yaml
  exits 0 prevent incident.yaml --runs 200 --format json
  remedies
  has remedies 'prevents: policy=intent-ledger'
  while read -ra settings; do
    exits 0 explore incident.yaml "${settings[@]/#/--set=}" --faults "$2" --seed 77 --runs 100
  done < <(sed -n 's/^prevents: //p' remedies)
}

survive prevent/logs/2025-lost-reply api-fault,cloud-fault
has remedies 'still-happens: autoscaler.flags.scan-interval=30s'
has remedies 'still-happens: autoscaler.version=1.35.1 mcm.version=0.62.1'

survive timeline/logs/2021-long-hang hang
has remedies 'prevents: autoscaler.version=1.30.2 mcm.version=0.56.1'
has remedies 'holds-scaling: autoscaler.flags.scale-down-unneeded-time=10m'

# Gardener's fix ends this incident. One lost reply undoes it, as in the recording 2025-lost-reply, but not while MCM
# is held (2025-lost-reply-slow-mcm). That takes no search to find.
rm incident.yaml
exits 0 timeline "$root/tests/analysis/timeline/logs/2024-create-errors-slow-mcm" --year 2026 --to-scenario incident.yaml
exits 0 prevent incident.yaml --runs 10 --format markdown
sed -n '/^### These end the incident as it happened/,/^### These would not/p' out >partial
matches partial 'autoscaler.version=1.30.2.*returns with a new fault \(autoscaler lost-reply\) in place of'

# This race had no fault. A longer scan interval wins it only until a controller pauses.
rm incident.yaml
exits 0 timeline "$root/tests/analysis/timeline/logs/2024-scale-down" --year 2026 --to-scenario incident.yaml
exits 0 prevent incident.yaml --runs 200 --format json
remedies
has remedies 'returns: autoscaler.flags.scan-interval=30s'
has remedies 'prevents: autoscaler.version=1.30.2 mcm.version=0.56.1'

# These logs end before a check's threshold. The command in the report finds remedies even so.
rm incident.yaml
exits 0 timeline "$root/tests/analysis/timeline/logs/2025-down-then-up" --year 2026 --to-scenario incident.yaml --format markdown
read -ra offered < <(sed -n 's/^scalerace prevent/prevent/p' out)
exits 0 "${offered[@]}" --runs 10
has out 'would have prevented stranded-node'

# The result does not depend on the threads, and each objection can be replayed.
quick=(prevent "$root/scenarios/recordings/mcm/2025-lost-reply.yaml" --runs 10)
exits 0 "${quick[@]}" --format json --jobs 2
mv out two.json
exits 0 "${quick[@]}" --format json --jobs 1
same out two.json
mapfile -t replay < <(python3 -c '
import json
for remedy in json.load(open("out"))["remedies"]:
    if remedy["set"] == ["autoscaler.flags.scan-interval=30s"]:
        print(*remedy["replay"][1:], sep="\n")')
exits 1 "${replay[@]}"
has out 'Violated: double-scale-down'

exits 0 "${quick[@]}" --candidate stock+intent-ledger --format markdown
matches out '^\| .*policy=candidate.* \|'
has out 'node-hours'
exits 2 "${quick[@]}" --candidate intent-leger
has err 'Did you mean'
exits 2 "${quick[@]}" --policy intent-ledger
has err 'nothing to prevent'

# Nothing helps where nodes boot for longer than pods may wait.
cat >shortage.yaml <<'END'
duration: 10m
checks: {pending-too-long: {after: 1m}}
nodeGroups: [{name: a, provider: aws-asg, min: 1, max: 3, size: 1, node: {cpu: 2, memory: 8Gi}, bootTime: 5m}]
workloads: [{name: web, replicas: 1, requests: {cpu: 1500m}}]
events: [{at: 10s, do: scale, workload: web, replicas: 2}]
END
exits 1 prevent shortage.yaml --runs 10
has out 'None of'
