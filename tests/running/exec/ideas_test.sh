#!/bin/bash
# The decisions for users' own ideas: what they are asked, and what their answers do.
# shellcheck source=tests/running/exec/common.sh
source tests/running/exec/common.sh
cp "$root"/docs/samples/{wait_before_scale_up,spare_nodes,wait_for_mcm}.py .

cat >spike.yaml <<'YAML'
duration: 25m
autoscaler: {flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m}}
nodeGroups: [{name: a, min: 1, max: 9, size: 1, node: {cpu: 4, memory: 16Gi}}]
workloads: [{name: web, replicas: 1, requests: {cpu: 3}}]
events:
  - {at: 1m, do: scale, workload: web, replicas: 3}
  - {at: 6m, do: scale, workload: web, replicas: 1}
YAML
holds() { jq -e "$1" "${2:-out}" >/dev/null || fail "${2:-out} does not have $1"; }
target_is() { holds "[.series[\"nodeGroups.a.target\"][][1]] | $1"; }
# asked DECISION ARGUMENTS...: the file `questions` gets them as a list.
asked() {
  rm -f heard
  "$SCALERACE" run "${@:2}" --policy "$(always "$1" null)" >out 2>err || [[ $? == 1 ]] || fail "no run"
  grep -o '{.*' heard | jq -s . >questions
}

for provider in mcm aws-asg; do
  on=(spike.yaml --set "nodeGroups.a.provider=$provider")
  asked scaleUp "${on[@]}"
  holds 'length == 1 and (.[0] | [.group, .target, .max, .nodes, .pods] == ["a", 1, 9, 2, 2]
    and (.oldestPending - (.at - 60) | fabs) < 1 and .status.replicas == 1 and .status.readyReplicas == 1)' questions
  holds ".[0].status | has(\"generation\") == (\"$provider\" == \"mcm\")" questions
  asked scaleDown "${on[@]}"
  holds '.[0] | [.target, .min, .reason, .status.replicas] == [3, 1, "unneeded", 3]
    and ([.nodes[] | [.pods, .utilisation, .marked]] == [[0, 0, false], [0, 0, false]])' questions
  asked written "${on[@]}"
  holds '[.[] | select(.outcome == "ok") | [.from, .to]] | .[0] == [1, 3] and length == 3' questions

  exits 0 run "${on[@]}" --format json --policy "$(always scaleUp 0)"
  target_is '. == [1]'
  exits 0 run "${on[@]}" --format json --policy "$(always scaleUp 5)"
  target_is '.[1] == 6'
  # A node that may not go gets no taint either.
  exits 1 run "${on[@]}" --format json --policy "$(always scaleDown '[]')" --trace trace.jsonl
  target_is '. == [1, 3]'
  lacks trace.jsonl '"change":"tainted"'
  has trace.jsonl 'the policy did not let it go'
done

asked written lost-reply
holds 'any(.outcome == "unknown")' questions
asked scaleDown spike.yaml --set 'events.1={at: 0s, do: cloud-fault, nodeGroup: a, mode: out-of-capacity}'
holds '.[0].reason == "create-error"' questions
asked scaleDown spike.yaml --set 'events.1={at: 0s, do: cloud-fault, nodeGroup: a, mode: never-joins}'
holds '.[0].reason == "unregistered"' questions
asked scaleDown long-hang
holds 'any(.status.observedGeneration < .status.generation and .nodes[0].marked)' questions

cat >hpa.yaml <<'YAML'
duration: 5m
workloads: [{name: web, replicas: 2, requests: {cpu: 1}, hpa: {minReplicas: 1, maxReplicas: 7}, load: {cpu: [[0s, 3]]}}]
YAML
asked recommendation hpa.yaml
holds '.[0] | [.workload, .current, .ready, .recommendation, .minReplicas, .maxReplicas] == ["web", 2, 2, 4, 1, 7]
  and .metrics == [{name: "cpu", value: 150, target: 80}]' questions
# The limits still apply.
exits 0 run hpa.yaml --format json --policy "$(always recommendation 1000000000)"
holds '[.series["workloads.web.replicas"][][1]] == [2, 4, 7]'

# The samples.
exits 0 run spike.yaml --format json --policy 'exec:python3 wait_before_scale_up.py'
holds '.series["nodeGroups.a.target"][1][0] | . >= 120 and . < 135'
exits 0 run spike.yaml --format json --policy 'exec:python3 spare_nodes.py' --set checks.idle-node=false
target_is '.[1] == 4 and .[-1] == 2'
exits 0 compare double-scale-down --seeds 3 --policy stock --policy 'exec:python3 wait_for_mcm.py'
has out 'No violation under exec:python3 wait_for_mcm.py'

# A policy that never scales down is no fix.
exits 0 compare double-scale-down --seeds 2 --policy stock --policy "$(always scaleDown '[]')"
has out 'No policy is a fix'
has out 'never scales down'
exits 0 compare long-hang --seeds 2 --policy stock --policy intent-ledger --policy "$(always scaleDown '[]')" --format json
holds '[.scenarios[0].policies[].failedTo] | .[1] == null and (.[2] | test("idle-node"))'
# An operator's resize is not the policy's scale-down.
exits 0 compare double-scale-down --seeds 1 --policy stock --policy "$(always scaleDown '[]')" \
  --set 'nodeGroups.2={name: fixed, max: 3, size: 3, autoscaled: false, node: {cpu: 100m, memory: 1Gi}}' \
  --set 'events.3={at: 3m, do: resize, nodeGroup: fixed, size: 1}'
has out 'never scales down'
# Where the only scale-down is the mistake, a fix need not make one.
exits 0 compare stale-placeholders --seeds 1 --policy stock --policy intent-ledger
has out 'No violation under intent-ledger'

# Nor is one that never scales up, even if the pods are gone before a check notices.
exits 0 compare overprovisioning --seeds 1 --policy stock --policy "$(always scaleUp 0)" \
  --set 'events.1={at: 4m, do: scale, workload: web, replicas: 1}'
has out 'No policy is a fix'
has out 'never scales up'
# Nor one that holds the HPA still, and so keeps the autoscaler out of trouble.
exits 0 compare overprovisioning --seeds 1 --policy stock --policy "intent-ledger+$(always recommendation 1)" \
  --set 'workloads.1={name: api, replicas: 1, requests: {cpu: 10m}, hpa: {maxReplicas: 3}, load: {cpu: [[0s, 20m]]}}'
has out 'never lets the HPA scale api up'
exits 0 compare hpa-min-replicas --seeds 1 --policy stock --policy clamp-to-min
has out 'No violation under clamp-to-min'

# Each harm is found against a baseline, and its file fails until the policy is fixed.
harms() {
  rm -rf findings
  exits 1 explore spike.yaml --runs 10 --faults hang --baseline stock --policy "$2" "${@:3}" --format json
  holds "[.findings[].harm.kind] == [\"$1\"]"
  exits 1 test findings --candidate "$2"
  exits 0 test findings --candidate stock
}
sed 's/WAIT_SECONDS = 60/WAIT_SECONDS = 600/' wait_before_scale_up.py >wait_long.py
harms starves-pods 'exec:python3 wait_long.py' --set events.1.at=19m
harms keeps-idle-nodes "$(always scaleDown '[]')" --set 'workloads.1={name: small, replicas: 0, requests: {cpu: 100m},
  topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]}' \
  --set 'events.2={at: 5m, do: scale, workload: small, replicas: 6}'
exits 0 explore spike.yaml --runs 10 --faults hang --baseline stock --policy 'exec:python3 wait_before_scale_up.py'

# A policy for the HPA can do harm too.
cat >spike.yaml <<'YAML'
duration: 25m
autoscaler: {flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: 2m}}
nodeGroups: [{name: a, min: 1, max: 10, size: 2, node: {cpu: 4, memory: 16Gi}}]
workloads: [{name: web, replicas: 2, requests: {cpu: 2}, hpa: {maxReplicas: 12}, load: {cpu: [[0s, 2], [1m, 8], [12m, 2]]}}]
YAML
harms holds-replicas "$(always recommendation 1)"
harms keeps-idle-nodes "$(always recommendation 12)"
exits 0 compare hpa-min-replicas --seeds 1 --policy stock --policy "$(always recommendation 60)"
has out 'No policy is a fix'
exits 0 compare down-then-up --seeds 1 --policy stock --policy "$(always scaleDown '[]')"
has out 'never scales down'
