# Found by `scalerace explore` in a generated cluster, under stock: run 10169 of seed 3.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# wrong-node-removed at 1m7.2s: the autoscaler lowered the target of g3, and that removed g3-m5, which it had not chosen
#       1.4s  autoscaler found g3-m6 unneeded; a node must stay so for 1m before it is removed
#     1m1.8s  autoscaler chose to remove the empty node g3-m6
#     1m6.8s  autoscaler asked to delete g3-m6 (unneeded)
#     1m6.9s  autoscaler lowered the target of g3 from 3 to 2 to remove unneeded nodes
#       1m7s  scenario MCM's caches stopped advancing for 1s
#     1m7.2s  mcm reconciled the MachineSet of g3: wants 2 machines, has 4
#     1m7.2s  mcm began to delete g3-m5 to meet the lower target
#
version: 1
description: wrong-node-removed with mcm stale-watch.
duration: 2m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 946764
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 1m}}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: g0, min: 2, max: 2, node: {cpu: 2, memory: 8Gi}}
  - {name: g2, max: 1, size: 1, node: {cpu: 6, memory: 24Gi}}
  - {name: g3, max: 4, size: 4, node: {cpu: 6, memory: 24Gi, taints: [{key: spot, effect: PreferNoSchedule}]}}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m}}
  - {name: w2, replicas: 2, requests: {cpu: 1200m}}
  - {name: w3, replicas: 6, requests: {cpu: 1200m}}
events:
  # From here on, the faults that are needed to cause it.
  - {at: 1m7s, do: stale-watch, client: mcm, for: 1s}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [wrong-node-removed]}}
policy: stock
