# https://github.com/kubernetes/autoscaler/issues/5048
# There is no recording of this scenario.
#
# The autoscaler restarts during a drain, and forgets it. At start-up it removes its taints only from
# schedulable nodes, and this node is cordoned.
#
# As the incident is described, the node stays unused forever. In the model that needs a second cause, because
# an old taint does not stop the autoscaler from choosing the node again. Here the second cause is a pod that
# was not evicted yet, and is then marked as not safe to evict.
version: 1
name: restart-strands-node
description: The autoscaler restarts during a drain, and the node stays tainted and cordoned.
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
  - name: the problem
    seeds: 5
    expect:
      violations: [stranded-node]
  - name: release 1.26 removes its taints from every node
    seeds: 5
    set: {autoscaler.version: 1.26.0}
    expect:
      final: {nodeGroups.workers.target: 2}
  - name: without the second cause, the node is chosen again and removed
    seeds: 5
    set: {events.2.annotations: {team: reports}}
    expect:
      final: {nodeGroups.workers.target: 1}
