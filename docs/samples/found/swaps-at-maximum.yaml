# Found by `scalerace explore` in a generated cluster, under stock: run 2062 of seed 3.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# flapping at 10m52s: the autoscaler changed direction for g1 4 times in 2m51.7s while demand was unchanged: 4 -> 7 -> 6 -> 7 -> 6 -> 7
#         8m  autoscaler decided to add 1 node to g1 for 1 pending pod, and saw no upcoming node
#     8m0.1s  autoscaler raised the target of g1 from 4 to 5 for pending pods
#     10m21s  autoscaler chose to drain node g1-m2 of 4 pods
#     10m31s  autoscaler asked to delete g1-m2 (unneeded)
#     10m31s  autoscaler lowered the target of g1 from 7 to 6 to remove unneeded nodes
#     10m41s  autoscaler decided to add 1 node to g1 for 1 pending pod, and saw no upcoming node
#     10m41s  autoscaler raised the target of g1 from 6 to 7 for pending pods
#     10m41s  autoscaler chose to drain node g1-m3 of 4 pods
#     10m52s  autoscaler asked to delete g1-m3 (unneeded)
#     10m52s  autoscaler lowered the target of g1 from 7 to 6 to remove unneeded nodes
#     10m52s  autoscaler decided to add 1 node to g1 for 1 pending pod, and saw 1 upcoming node
#     10m52s  autoscaler raised the target of g1 from 6 to 7 for pending pods
#
version: 1
description: flapping with no added fault.
duration: 11m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 620726
autoscaler:
  version: 1.36.1
  flags:
    scale-down-unneeded-time: 30s
    scale-down-utilization-threshold: 0.9
    scale-down-delay-after-add: 0s
mcm: {version: 0.62.1}
nodeGroups:
  - {name: g1, max: 7, node: {cpu: 7, memory: 28Gi}}
workloads:
  - {name: w1, requests: {cpu: 1500m}}
  - {name: w2, requests: {cpu: 1200m}, topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname}]}
  - {name: w3, nodeSelector: {topology.kubernetes.io/zone: z0}}
events:
  - {at: 8m, do: scale, workload: w2, replicas: 6}
  - {at: 3m, do: scale, workload: w1, replicas: 15}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - name: as found
    policy: stock
    expect:
      violations: [flapping]
      final: {workloads.w2.pendingPods: "<= 2", workloads.w3.pendingPods: "<= 1"}
policy: stock
