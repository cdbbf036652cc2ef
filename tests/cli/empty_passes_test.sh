#!/bin/bash
# Nothing passes by testing nothing.
# shellcheck disable=SC2016 # the backticks in quotes are meant as they stand
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# refused CAUSE ARGUMENTS...
refused() {
  exits 2 "${@:2}"
  has err "$1"
}

# No controller runs, or no check is left.
printf 'duration: 1m\nworkloads: [{name: web, replicas: 2}]\n' >idle.yaml
echo '{workloads: [{name: web, hpa: {maxReplicas: 3}, load: {cpu: 1}, requests: {cpu: 1}}]}' >hpa.yaml
refused 'idle.yaml: nothing could fail: there is no autoscaled node group and no HPA' test idle.yaml
refused 'no autoscaled node group' test waves.yaml --set nodeGroups.a.autoscaled=false
refused 'every check that applies is switched off' test hpa.yaml --set 'checks={flapping: false, below-min-replicas: false}'
refused 'switched off or allowed' test hpa.yaml --set 'cases=[{expect: {allow: [flapping, below-min-replicas]}}]'
refused 'may not start before 15s' test hpa.yaml --set duration=10s
exits 0 test hpa.yaml --set checks.flapping=false
refused 'no HPA can compute a utilisation' test hpa.yaml --set 'workloads.web.requests={}'
refused 'there is no workload and no event' test waves.yaml --set 'events=[]' --set 'workloads=[]' --set nodeGroups.a.size=1

# An expectation counts only if it can be false.
exits 0 test idle.yaml --set 'cases=[{expect: {final: {workloads.web.readyPods: 2}}}]'
refused 'nothing could fail' test idle.yaml --set 'cases=[{expect: {always: {workloads.web.readyPods: ">= 0"}}}]'
bounded='cases=[{expect: {metrics: {pendingP99: "< 5m"}}}]'
refused 'nothing could fail' test idle.yaml --set "$bounded" --set duration=1h
refused 'nothing could fail' test waves.yaml --set "$bounded" --set duration=1s
refused 'would not be tested' test waves.yaml --set "$bounded" --set duration=10m1s
refused '`share` is 0' test waves.yaml --set 'cases=[{expect: {violations: [flapping], share: 0}}]'
exits 1 test waves.yaml --set 'cases=[{expect: {violations: [flapping], share: 1e-12}}]'

# An event after the end, unless the case itself cuts the run short; a load that no metric reads.
refused 'events.1 (scale at 10m) would not be tested' test waves.yaml --set duration=5m
exits 0 test waves.yaml --set 'cases=[{name: early, set: {duration: 5m}}]'
refused 'no metric of the HPA reads' test hpa.yaml --set 'workloads.web.load.external={queue: 5}'

# An `observed` block that any run would meet.
observed='observed={series: {nodeGroups.a.target: [[0s, 9]]}}'
exits 1 test waves.yaml --seeds 1 --set "$observed"
refused '`observed.share` is 0' test waves.yaml --set "$observed" --set observed.share=0
refused 'no longer than `observed.tolerance`' test waves.yaml --set "$observed" --set duration=20s

# A search that tested no fault.
search=(explore waves.yaml --policy intent-ledger)
refused 'no fault was tried' "${search[@]}" --runs 1
matches out '^Nothing was tested'
refused 'no fault had any effect' "${search[@]}" --runs 20 --faults cloud-fault --set 'events=[]'
refused 'before the controllers have had time to act' "${search[@]}" --runs 50 --set duration=90s
refused 'before the controllers have had time to act' "${search[@]}" --runs 50 --set 'events=[{at: 19m, do: scale, workload: web, replicas: 9}]'
refused 'nothing could be found' explore hpa.yaml --set 'checks={flapping: false, below-min-replicas: false}'
"$SCALERACE" "${search[@]}" --runs 1 --shard 0/1 >shard.json
refused 'no fault was tried' merge shard.json
exits 0 "${search[@]}" --runs 20 --faults hang
has out 'A run of 20m is too short to violate stranded-node and pending-too-long'

# A pod that can never run: it fits no group, or none that can grow.
cat >too-large.yaml <<'YAML'
nodeGroups: [{name: g, min: 1, max: 5, node: {cpu: 4, memory: 16Gi}}]
workloads: [{name: w, replicas: 3, requests: {cpu: 8}}, {name: many, replicas: 1, requests: {cpu: 1m}}]
YAML
exits 0 run too-large.yaml --format json
jq -e '.metrics.pendingP99 == 3600' out >/dev/null || fail "a wait that never ends does not count"
exits 1 test too-large.yaml
has out '3 pods of w can never run: no node group'
exits 1 test too-large.yaml --set 'cases=[{expect: {always: {nodeGroups.g.target: ">= 1"}}}]'
exits 1 test too-large.yaml --set 'workloads.w.replicas=[[0s, 0], [1m, 1], [5m, 0]]'
exits 0 test too-large.yaml --set 'cases=[{expect: {final: {workloads.w.pendingPods: 3}}}]'
full=(too-large.yaml --set workloads.w.requests.cpu=3 --set nodeGroups.g.max=2)
exits 1 test "${full[@]}"
has out '1 pod of w can never run: no node has room'
exits 1 test "${full[@]}" --set nodeGroups.g.max=1 --set duration=30s
exits 0 test "${full[@]}" --set 'cases=[{expect: {final: {nodeGroups.g.target: 2}}}]'
exits 0 test "${full[@]}" --set nodeGroups.g.max=3

# Under --require too, even if it is one pod in hundreds and so does not show in pendingP99.
rare=(too-large.yaml --set workloads.w.replicas=1 --set 'workloads.many.replicas=[[0s, 1], [1m, 400]]' --seeds 1)
exits 0 sweep "${rare[@]}" --vary nodeGroups.g.node.cpu=4,16 --require 'pendingP99 < 5m'
has out 'pendingP99 < 5m: nodeGroups.g.node.cpu=16'
has out 'fails: pods that can never run 1'
exits 1 sweep "${rare[@]}" --vary nodeGroups.g.node.cpu=2,4 --require 'pendingP99 < 5m'
exits 1 sweep too-large.yaml --set workloads.many.replicas=0 --vary nodeGroups.g.node.cpu=2,4 --seeds 1
