#!/bin/bash
# Past each limit of a scenario, a shard or a batch, the refusal names it, within 2 GiB of address space.
# Each line of output is a refusal's CPU time.
# shellcheck source=tests/cli/refusals.sh
source tests/cli/refusals.sh

# refuses_file MESSAGE: the scenario is on standard input.
refuses_file() {
  cat >big.yaml
  refuses "$1" run big.yaml
}

node='node: {cpu: 2, memory: 8Gi}'
cat >small.yaml <<EOF
nodeGroups: [{name: g, max: 3, size: 1, $node}]
workloads: [{name: w, replicas: 1, requests: {cpu: 1}}]
EOF

# refuses_set MESSAGE PATH=VALUE...
refuses_set() {
  local changes=("${@:2}")
  refuses "$1" run small.yaml "${changes[@]/#/--set=}"
}

# ---- Files ----

truncate -s 257M huge
refuses 'above the limit of 64 MiB' run huge
refuses 'above the limit of 64 MiB' run - </dev/zero
refuses 'above the limit of 256 MiB' merge huge
refuses 'above the limit of 256 MiB' merge - < <(yes ' ')
refuses 'one value or comment is above the limit of 64 MiB' run -f - < <(yes 'endless endless endless endless')
repeat 1000000 '[' | refuses_file 'depth of nesting: 101 is above the limit of 100'
refuses 'nesting: 101 is above the limit of 100' merge big.yaml
{ printf 'events: [' && repeat 3000000 '0,'; } | refuses_file 'values in one document: 3000001 is above the limit of 3000000'
{ printf '[' && repeat 10000000 '0,'; } >big.json
refuses 'values in one shard: 10000001 is above the limit of 10000000' merge big.json
refuses 'fields in one object: 101 is above the limit of 100' merge - <<<"{$(seq -s, -f '"%g": 0' 200)}"
{
  echo 'a0: &a0 [0, 0, 0, 0, 0, 0, 0, 0, 0]'
  for level in {1..30}; do echo "a$level: &a$level [$(repeat 9 "*a$((level - 1)), ")]"; done
} | refuses_file 'values that aliases stand for'
refuses_set 'values that copies stand for' workloads.w.copies=50000 "workloads.w.load.cpu=[$(repeat 100 '[0s, 1], ')]"
refuses_set '10001 is above the limit of 10000' "workloads.w.annotations={$(seq -s, -f 'a%g: x' 10001)}"
refuses_set 'flags: 1001 is above the limit of 1000' "autoscaler.flags=[$(repeat 1001 '--v=1, ')]"

# ---- The cluster ----

refuses_set 'nodeGroups with their copies: 5001 is above the limit of 5000' nodeGroups.g.copies=5001
refuses_set 'workloads with their copies: 2147483647 is above the limit of 50000' workloads.w.copies=2147483647
refuses_set 'above the limit of 50000' workloads.w.copies=50000 workloads.w-1.copies=50000
{ echo 'nodeGroups:' && seq -f '- {name: g%g, max: 1}' 5001; } | refuses_file 'node groups: 5001 is above the limit of 5000'
{ echo 'workloads:' && seq -f '- {name: w%g}' 50001; } | refuses_file 'workloads: 50001 is above the limit of 50000'
refuses_set 'node groups times workloads: 25000000 is above the limit of 20000000' {nodeGroups.g,workloads.w}.copies=5000
refuses_set 'above the limit of 100000' nodeGroups.g.{max,size}=100001
refuses_set 'nodes in all groups: 101000 is above the limit of 100000' nodeGroups.g.{max,size,copies}=1000
refuses_set 'above the limit of 100000' 'events=[{at: 0s, do: resize, nodeGroup: g, size: 100001}]'
refuses_set 'above the limit of 2000000' workloads.w.replicas=2000001
refuses_set 'pods in all workloads: 2002000 is above the limit of 2000000' workloads.w.{replicas,copies}=2000
refuses_set 'pods in all workloads' nodeGroups.g.{max,size}=1000 'workloads=[{name: d, kind: DaemonSet, copies: 3000}]'
refuses_set 'above the limit of 2000000' 'events=[{at: 0s, do: scale, workload: w, replicas: 2000001}]'
refuses_set 'above the limit of 2000000' 'workloads.w.replicas=[[0s, 1], [1s, 2000001]]'
refuses_set 'above the limit of 2000000' workloads.w.hpa.maxReplicas=2000001
refuses_set 'the limit of 10000' nodeGroups.g.node.pods=10001
refuses_set 'kinds of requested resource, with cpu, memory and pods: 9 is above the limit of 8' workloads.w.requests.a/{1..6}=1
refuses_set 'above the limit of 200' "nodeGroups.g.node={cpu: 1, memory: 1Gi, $(seq -s, -f 'a/%g: 1' 200)}"
refuses_set 'taints on a node: 1001 is above the limit of 1000' "nodeGroups.g.node.taints=[$(repeat 1001 'a:NoSchedule, ')]"
refuses_set 'the limit of 4Pi' workloads.w.requests.memory=4097Ti
refuses_set 'the limit of 4Pi' workloads.w.requests.memory=18446744073709551617

# ---- What is within each of those limits, but not within all of them together ----

refuses_set 'pods in all workloads' workloads.w.copies=50 'workloads.w.replicas=[[0s, 1], [1s, 2000000]]'
refuses_set 'nodes in all groups' nodeGroups.g.copies=2 "events=[$(seq -s, -f '{at: 0s, do: resize, nodeGroup: g-%g, size: 100000}' 2)]"
refuses_set 'pods in all workloads' 'workloads=[{name: d, kind: DaemonSet, copies: 3000}]' \
  'events=[{at: 0s, do: resize, nodeGroup: g, size: 1000}]'
refuses_set 'pods in all workloads' workloads.w.copies=2 \
  "events=[$(seq -s, -f '{at: 0s, do: update, workload: w-%g, hpa: {minReplicas: 2000000, maxReplicas: 2000000}}' 2)]"
refuses_set 'HPA syncs' workloads.w.copies=10 duration=366d hpa.flags.horizontal-pod-autoscaler-sync-period=100ms \
  nodeGroups=null "events=[$(seq -s, -f '{at: 0s, do: update, workload: w-%g, hpa: {maxReplicas: 2}}' 10)]"
refuses_set 'pods in all workloads at' nodeGroups=null 'workloads=[{name: w, copies: 30, replicas: 100, startTime: 0s}]' \
  'workloads.w.load.external={q: 2000000}' 'workloads.w.hpa={maxReplicas: 2000000}' \
  'workloads.w.hpa.metrics=[{type: External, external: {metric: {name: q}, target: {type: AverageValue, averageValue: 1}}}]' \
  'workloads.w.hpa.behavior.scaleUp.policies=[{type: Pods, value: 2000000, periodSeconds: 15}]'

# ---- The run ----

refuses_set 'the limit of 366d' duration=367d
refuses_set 'the limit of 3650d' nodeGroups.g.bootTime=3651d
refuses_set 'the limit of 3650d' nodeGroups.g.bootTime=9223372036854775807s
refuses_set 'Give at least 1ms' 'events=[{at: 0s, every: 0s, do: scale, workload: w, replicas: 1}]'
refuses_set 'Give at least 1ms' 'events=[{at: 0s, every: 1ns, do: scale, workload: w, replicas: 1}]'
refuses_set 'Give at least 100ms' autoscaler.flags.scan-interval=0s
refuses_set 'Give at least 100ms' hpa.flags.horizontal-pod-autoscaler-sync-period=0s
refuses_set 'events, with their repeats: 7200001 is above the limit of 5000000' duration=2h \
  'events=[{at: 0s, every: 1ms, do: scale, workload: w, replicas: 1}]'
refuses_set 'repeats of updates that interleave: 20001 is above the limit of 20000' \
  "events=[$(seq -s, -f '{at: 0s, every: 10ms, do: update, workload: w, annotations: {a: %g}}' 2)]"
{ cat small.yaml && echo 'events:' && seq -f '- {at: 0s, do: update, workload: w, annotations: {a%g: x}}' 4000; } |
  refuses_file 'values that updates stand for'
refuses_set 'autoscaler loops: 86400000 is above the limit of 50000000' duration=100d autoscaler.flags.scan-interval=100ms
refuses_set 'HPA syncs: 576000000 is above the limit of 500000000' duration=100d workloads.w.{hpa.maxReplicas=2,copies=1000}

# ---- Many runs ----

refuses '1000000' run small.yaml --seeds 1000001
{ echo 'cases:' && seq -f '- {name: c%g}' 10001; } | refuses_file 'cases: 10001 is above the limit of 10000'
{ echo 'cases:' && seq -f '- {name: c%g}' 1001; } | cat small.yaml - >cases.yaml
refuses 'cases times groups and workloads: 501501 is above the limit of 500000' test cases.yaml --set workloads.w.copies=500
refuses 'cases times events and points of load: 10010000 is above the limit of 10000000' test cases.yaml \
  --set workloads.w.copies=100 --set "workloads.w.load.cpu=[$(repeat 100 '[0s, 1], ')]"
refuses 'above the limit of 10000' sweep small.yaml --vary "nodeGroups.g.max=$(seq -s, 101)" --vary "workloads.w.replicas=$(seq -s, 100)"
