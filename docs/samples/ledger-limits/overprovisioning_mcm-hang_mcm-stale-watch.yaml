# Found by `scalerace explore` in a generated cluster, under intent-ledger: run 49915 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# overprovisioning at 12m32s: the autoscaler raised the target of g1 from 0 to 2 for 7 waiting pods, with 1 node of an earlier scale-up still on the way
#         6s  autoscaler saw group g0 at target 1: 1 Ready, 0 upcoming
#     6m0.8s  autoscaler found g1-m4 unneeded; a node must stay so for 29.9s before it is removed
#    6m31.5s  autoscaler chose to remove the empty node g1-m4
#    6m36.5s  autoscaler asked to delete g1-m4 (unneeded)
#    6m36.5s  autoscaler lowered the target of g1 from 1 to 0 to remove unneeded nodes
#     8m2.8s  autoscaler saw group g1 at target 0: 0 Ready, 0 upcoming
#     10m20s  scenario MCM hung for 1m, while its Deployment still looked available
#        11m  scenario MCM's MachineSet cache stopped advancing for 1m30s
#     11m10s  autoscaler decided to add 1 node to g0 for 7 pending pods, and saw no upcoming node
#     11m10s  autoscaler raised the target of g0 from 1 to 2 for pending pods
#     12m32s  autoscaler decided to add 2 nodes to g1 for 7 pending pods, and saw no upcoming node
#     12m32s  autoscaler raised the target of g1 from 0 to 2 for pending pods
#
version: 1
description: overprovisioning with mcm hang and mcm stale-watch.
duration: 1h10m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 468058
policy: intent-ledger
autoscaler: {version: 1.35.1, flags: {scale-down-unneeded-time: 30s}}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: g0, max: 2, size: 1, node: {cpu: 7, memory: 16Gi}, maxSurge: 0}
  - {name: g1, max: 2, size: 1, node: {cpu: 3, memory: 16Gi}, bootTime: {min: 10s}, deleteTime: 54s}
  - {name: g2, max: 2, node: {cpu: 4, memory: 16Gi}, bootTime: {min: 10s, max: 39s}}
workloads:
  - {name: agent, requests: {cpu: 100m}}
  - {name: w0, replicas: 5, requests: {cpu: 600m, memory: 1Gi}}
events:
  - {at: 7m20s, do: resize, nodeGroup: g2, size: 4}
  - {at: 10m20s, do: rollout, nodeGroup: g0}
  - {at: 4m30s, do: resize, nodeGroup: g1, size: 2}
  - {at: 11m, do: scale, workload: w0, replicas: 18}
  # From here on, the faults that are needed to cause it.
  - {at: 10m20s, do: hang, component: mcm, for: 1m}
  - {at: 11m, do: stale-watch, client: mcm, resource: machinesets, for: 1m30s}
# This case fails until the policy is fixed.
cases:
  - {name: no overprovisioning, policy: intent-ledger}
