# Found by `scalerace explore` in a generated cluster, under stock: run 561 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# flapping at 33m41s: the autoscaler changed direction for g0 4 times in 12m41s while demand was unchanged: 2 -> 4 -> 3 -> 4 -> 3 -> 4
#        21m  autoscaler decided to add 1 node to g0 for 1 pending pod, and saw no upcoming node
#        21m  autoscaler raised the target of g0 from 2 to 3 for pending pods
#     28m33s  autoscaler chose to drain node g0-m1 of 2 pods
#     28m43s  autoscaler asked to delete g0-m1 (unneeded)
#     28m43s  autoscaler lowered the target of g0 from 4 to 3 to remove unneeded nodes
#     28m48s  autoscaler decided to add 1 node to g0 for 1 pending pod, and saw no upcoming node
#     28m48s  autoscaler raised the target of g0 from 3 to 4 for pending pods
#     33m30s  autoscaler chose to remove the empty node g0-m6
#     33m35s  autoscaler asked to delete g0-m6 (unneeded)
#     33m35s  autoscaler lowered the target of g0 from 4 to 3 to remove unneeded nodes
#     33m41s  autoscaler decided to add 1 node to g0 for 1 pending pod, and saw no upcoming node
#     33m41s  autoscaler raised the target of g0 from 3 to 4 for pending pods
#
version: 1
description: flapping with no added fault.
duration: 34m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 737538
autoscaler:
  version: 1.36.1
  flags: {scale-down-unneeded-time: 3m, scale-down-utilization-threshold: 0.9, scale-down-delay-after-add: 3m}
hpa: {version: 1.34.3}
nodeGroups:
  - {name: g0, provider: aws-asg, zone: z0, max: 4, size: 2, node: {cpu: 5, memory: 20Gi}}
workloads:
  - {name: w0, replicas: 2, requests: {cpu: 1800m}}
  - {name: w1, requests: {cpu: 1500m}, hpa: {maxReplicas: 2}}
  - name: w2
    replicas: 4
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone}]
events:
  - {at: 9m17s, do: rollout, workload: w2}
  - {at: 12m, do: rollout, workload: w2}
  - {at: 21m, do: scale, workload: w0, replicas: 3}
  - {at: 15m, do: scale, workload: w1, replicas: 5}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - name: as found
    policy: stock
    expect: {violations: [flapping], final: {workloads.w2.pendingPods: "<= 4"}}
policy: stock
