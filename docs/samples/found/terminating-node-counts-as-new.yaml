# Found by `scalerace explore` in a generated cluster, under stock: run 811 of seed 3.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# overprovisioning at 2m17.2s: the autoscaler raised the target of g0 from 2 to 3 for 1 waiting pod, with 1 node of an earlier scale-up still on the way
#       4.3s  autoscaler found g0-m2 unneeded; a node must stay so for 1m before it is removed
#     1m4.8s  autoscaler chose to remove the empty node g0-m2
#     1m9.8s  autoscaler asked to delete g0-m2 (unneeded)
#     1m9.8s  autoscaler lowered the target of g0 from 2 to 1 to remove unneeded nodes
#      1m15s  autoscaler saw group g0 at target 1: 2 Ready, 0 upcoming
#    2m17.1s  autoscaler decided to add 1 node to g0 for 1 pending pod, and saw no upcoming node
#    2m17.1s  autoscaler raised the target of g0 from 1 to 2 for pending pods
#    2m17.2s  autoscaler saw group g0 at target 2: 2 Ready, 0 upcoming
#    2m17.2s  autoscaler decided to add 1 node to g0 for 1 pending pod, and saw no upcoming node
#    2m17.2s  autoscaler raised the target of g0 from 2 to 3 for pending pods
#
version: 1
description: overprovisioning with no added fault.
duration: 3m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 945515
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 1m}}
hpa: {version: 1.34.3}
nodeGroups:
  - {name: g0, provider: aws-asg, max: 3, size: 2, node: {cpu: 2, memory: 8Gi}, deleteTime: 2m42s}
workloads:
  - {name: w1, requests: {cpu: 1500m}, hpa: {maxReplicas: 2}, load: {cpu: [[0s, 1], [2m, 18]]}}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [overprovisioning]}}
policy: stock
