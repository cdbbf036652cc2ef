#!/bin/bash
# What `sweep` chooses by default.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# chooses SETTING ARGUMENTS...
chooses() {
  exits 0 sweep "${@:2}" --seeds 2 --format json
  [[ $(jq -r '.points[.cheapest].set[]' out) == "$1" ]] || fail "sweep ${*:2} did not choose $1"
}

# No violation, though removing too many nodes is cheaper.
chooses intent-ledger lost-reply.yaml --vary policy=naive,intent-ledger
exits 1 sweep lost-reply.yaml --vary policy=naive --seeds 1
matches out '^No setting meets no violation'
chooses naive lost-reply.yaml --vary policy=naive --require 'violations < 9'

# No more overload than as written.
cat >load.yaml <<'YAML'
duration: 3h
nodeGroups: [{name: g, provider: aws-asg, min: 1, max: 20, machineType: m5.xlarge}]
workloads:
  - name: web
    replicas: 2
    requests: {cpu: 1}
    hpa: {minReplicas: 2, maxReplicas: 60}
    load: {cpu: [[0s, 1], [20m, 2], [40m, 4], [1h, 8], [2h, 2]]}
YAML
targets=workloads.web.hpa.metrics.0.resource.target.averageUtilization=50,80,150
chooses 80 load.yaml --vary $targets
chooses 150 load.yaml --vary $targets --require 'overloadSeconds < 3h'

# No more pods without a node, even if they are gone by the end.
cat >spike.yaml <<'YAML'
nodeGroups: [{name: g, min: 1, max: 9, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: w, replicas: [[0s, 1], [5m, 6], [30m, 1]], requests: {cpu: 1500m}}]
YAML
chooses 6 spike.yaml --vary nodeGroups.g.max=2,6
chooses 2 spike.yaml --vary nodeGroups.g.max=2,6 --set nodeGroups.g.max=2

# Cheap means money: three small nodes cost less than one large one, with or without prices.
cat >sizes.yaml <<'YAML'
nodeGroups: [{name: g, provider: aws-asg, min: 1, max: 20, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: w, replicas: 3, requests: {cpu: 1100m}}]
YAML
chooses 2 sizes.yaml --vary nodeGroups.g.node.cpu=96,2
jq -e '.costMetric == "cost"' out >/dev/null || fail "sizes are weighed by node-hours"
chooses m5.large sizes.yaml --set nodeGroups.g.machineType=m5.large --vary nodeGroups.g.machineType=m5.24xlarge,m5.large
chooses 2 sizes.yaml --set nodeGroups.g.pricePerHour=1 --vary nodeGroups.g.node.cpu=96,2

# Doing less is no saving.
chooses 3 sizes.yaml --vary workloads.w.replicas=0,3
chooses 1h sizes.yaml --vary duration=10m,1h

# A varied type has its own price and size, whatever --set gives, and the Replay line agrees.
types=nodeGroups.g.machineType=m5.24xlarge,m5.large
exits 0 sweep sizes.yaml --vary $types --format json
costs=$(jq -c '[.points[].metrics.cost.median]' out)
for fixed in nodeGroups.g.pricePerHour=0.03 'nodeGroups.0.node={cpu: 8, memory: 8Gi}' \
  'nodeGroups=[{name: g, provider: aws-asg, min: 1, max: 20, pricePerHour: 1, node: {cpu: 8, memory: 8Gi}}]'; do
  exits 0 sweep sizes.yaml --set "$fixed" --vary $types --format json
  jq -e "[.points[].metrics.cost.median] == $costs" out >/dev/null || fail "$fixed holds over the types"
  replay=$(jq -r '.points[0].replay' out)
  eval "exits 0 ${replay#scalerace } --format json"
  jq -e ".metrics.cost == ${costs}[0]" out >/dev/null || fail "$replay gives another cost"
done
exits 0 sweep sizes.yaml --set nodeGroups.g.pricePerHour=9 --vary $types --vary nodeGroups.g.pricePerHour=0 --format json
jq -e '[.points[].metrics.cost.median] == [0, 0]' out >/dev/null || fail "a varied price does not hold"

# A group without a price costs what its size does at the rate of the others.
exits 0 run sizes.yaml --format json --set 'workloads=[]' --set 'nodeGroups=[
  {name: a, min: 1, max: 1, node: {cpu: 2, memory: 8Gi}, pricePerHour: 100},
  {name: b, min: 1, max: 1, node: {cpu: 4, memory: 16Gi}}]'
jq -e '.metrics.cost | round == 300' out >/dev/null || fail "the cost leaves a group out"
