# Found by `scalerace explore` in a generated cluster, under intent-ledger: run 14113 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# A pod waited for 15m though a group could grow for it; under stock the longest wait was under 2m.
#
# pending-too-long at 41m18s: pod w1-p2 had no node for 15m, though it fits g0, whose target is 1 of at most 2
#     15m54s  cluster created pod w1-p2
#        16m  scenario new instances of g0 stopped joining the cluster, for 10m
#     24m30s  scenario raised the target of g0 from 0 to 1
#     24m30s  mcm reconciled the MachineSet of g0: wants 1 machine, has 0
#     29m44s  autoscaler asked to delete g0-m3 (never registered)
#     29m44s  autoscaler lowered the target of g0 from 1 to 0 to remove machines that never registered
#     30m45s  autoscaler saw group g0 at target 0: 0 Ready, 0 upcoming
#     39m51s  autoscaler decided to add 1 node to g0 for 1 pending pod, and saw no upcoming node
#     39m51s  autoscaler raised the target of g0 from 0 to 1 for pending pods
#     39m51s  autoscaler began to wait for the new nodes of g0
#      40m1s  autoscaler expected the pending pods of w1 to fit existing or upcoming nodes
#
version: 1
description: starves-pods with lose-node and never-joins.
duration: 1h10m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 652476
policy: intent-ledger
autoscaler: {version: 1.32.2, flags: {max-node-provision-time: 5m}}
mcm: {version: 0.60.0}
nodeGroups:
  - {name: g0, max: 2, node: {cpu: 3, memory: 12Gi}}
workloads:
  - {name: w1}
events:
  - {at: 24m30s, do: resize, nodeGroup: g0, size: 1}
  # From here on, the faults that are needed to cause it.
  - {at: 16m, do: cloud-fault, nodeGroup: g0, mode: never-joins, for: 10m}
  - {at: 14m, do: lose-node, nodeGroup: g0}
checks: {pending-too-long: {after: 15m}}
# This case fails until the policy is fixed.
cases:
  - {name: no starves-pods, policy: intent-ledger}
