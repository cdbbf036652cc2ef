# Found by `scalerace explore` in up-and-down, under stock: run 232 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# overprovisioning at 2m11s: the autoscaler raised the target of workers from 7 to 10 for 3 waiting pods, with 3 nodes of an earlier scale-up still on the way
#      854ms  autoscaler saw group workers at target 4: 4 Ready, 0 upcoming
#    1m10.1s  autoscaler decided to add 3 nodes to workers for 3 pending pods, and saw no upcoming node
#    1m10.2s  autoscaler raised the target of workers from 4 to 7 for pending pods
#         2m  operator the autoscaler went down for 1s to restart, and lost its in-memory state
#      2m11s  autoscaler saw group workers at target 7: 4 Ready, 3 unregistered, 0 upcoming
#      2m11s  autoscaler decided to add 3 nodes to workers for 3 pending pods, and saw no upcoming node
#      2m11s  autoscaler raised the target of workers from 7 to 10 for pending pods
#
# Modelled: Cluster Autoscaler 1.36.1 (no recording), MCM 0.62.1 (no recording).
version: 1
description: overprovisioning with autoscaler restart.
duration: 1h
# The faults are timed to this seed, which sets the controllers' phases.
seed: 593902
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: 3m}}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: workers, min: 1, max: 10, size: 4, node: {cpu: 2, memory: 8Gi}, bootTime: {min: 1m}}
workloads:
  - {name: web, replicas: 4, requests: {cpu: 1500m, memory: 1Gi}}
events:
  - {at: 1m, do: scale, workload: web, replicas: 7}
  - {at: 8m, do: scale, workload: web, replicas: 6}
  # From here on, the faults that are needed to cause it.
  - {at: 2m, do: restart, component: autoscaler, for: 1s}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [overprovisioning]}}
policy: stock
