#!/bin/bash
# What is large but within the limits loads in a time that follows from its size.
# shellcheck source=tests/cli/refusals.sh
source tests/cli/refusals.sh
# Seconds of CPU time for each command. A build that is not optimised takes too long for that to tell.
if grep -qs '^CMAKE_BUILD_TYPE:STRING=Release' "${SCALERACE%/*}/CMakeCache.txt"; then ulimit -t 6; fi

# nodes COUNT METADATA SPEC: each in a pool of its own.
nodes() {
  for ((node = 0; node < $1; ++node)); do
    echo "--- {kind: Node, metadata: {name: n$node, ${2/POOL/kops.k8s.io/instancegroup: p$node}}, spec: {$3},"
    echo '  status: {allocatable: {cpu: 1, memory: 1Gi}}}'
  done >nodes.yaml
}
nodes 15 "labels: {POOL, $(seq -s, -f 'l%g: v' 9999)}" ''
exits 0 show -f nodes.yaml
has out l9999
nodes 40 "annotations: {$(seq -s, -f 'helm.sh/a%g: v' 10000)}" ''
exits 0 show -f nodes.yaml
nodes 100 'labels: {}' "taints: [$(seq -s, -f '{key: t%g, effect: NoSchedule}' 1000)]"
exits 0 show -f nodes.yaml
has out t1000
tags=$(seq -s, -f '{Key: k8s.io/cluster-autoscaler/node-template/label/l%g, Value: v}' 9999)
echo "{AutoScalingGroupName: g, MinSize: 0, MaxSize: 1, Tags: [$tags]}" >asg.yaml
exits 0 show -f asg.yaml
has out l9999

{ seq -f 's%g,1,1' 50000 && echo 'needle,1,1'; } >data
echo '{duration: 1s, workloads: [{name: w, copies: 10000, replicas: 0, load: {cpu: {file: data, select: needle}}}]}' >copies.yaml
exits 0 run copies.yaml

# Empty lines count, whatever ends them.
printf '0s,1\r\n\r\n\n\r\r\n1m,1\n2m,1\n3m,1\nnever,1\n' >data
exits 2 run copies.yaml
has err 'data:9:'

# The scenario that `timeline` writes names more series than a map of labels has keys.
seq -f '1s Normal Rescale hpa/w%g New size: 2; reason: x' 10001 >events
exits 0 timeline events --to-scenario guess.yaml
exits 0 show guess.yaml
has out workloads.w10001.replicas
