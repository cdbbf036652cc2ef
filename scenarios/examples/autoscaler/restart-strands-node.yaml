# https://github.com/kubernetes/autoscaler/issues/5048. No recording backs this scenario.
#
# The autoscaler restarts in the middle of a drain, which was only in its memory. It cleans taints from
# schedulable nodes alone, and this one is cordoned. The retelling has the node stay unused for good; in the
# model that needs a second cause, since an old taint does not keep a node from being chosen again. Here it
# is a pod that was not evicted yet and has meanwhile become unsafe to evict.
version: 1
name: restart-strands-node
description: A restart in mid-drain leaves a node tainted and cordoned.
duration: 40m

autoscaler:
  version: 1.22.3
  firstLoop: 10s
  flags: {cordon-node-before-terminating: true, scale-down-unneeded-time: 1m}

nodeGroups:
  - {name: workers, provider: aws-asg, min: 1, max: 4, size: 2, node: {cpu: 4, memory: 16Gi}}

workloads:
  - {name: shop, replicas: 1, requests: {cpu: 2500m, memory: 1Gi}}
  - {name: report, replicas: 1, requests: {cpu: 500m, memory: 1Gi}}

events:
  - {at: 1m, do: api-fault, client: autoscaler, resource: pods, verb: write, mode: reject, for: 40s}
  - {at: 95s, do: restart, component: autoscaler}
  - {at: 95s, do: update, workload: report, annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}}

cases:
  - name: the fault
    seeds: 5
    expect:
      violations: [stranded-node]
  - name: release 1.26 cleans every node
    seeds: 5
    set: {autoscaler.version: 1.26.0}
    expect:
      final: {nodeGroups.workers.target: 2}
  - name: without the second cause, the node is chosen again and goes
    seeds: 5
    set: {events.2.annotations: {team: reports}}
    expect:
      final: {nodeGroups.workers.target: 1}
