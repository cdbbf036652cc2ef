# Found by `scalerace explore` in a generated cluster, under stock: run 7974 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# double-scale-down at 24m34s: the autoscaler lowered the target of g0 from 1 to 0 for g0-m4, but had already lowered it for the same machine 47.9s earlier
#     22m21s  autoscaler found g0-m4 unneeded; a node must stay so for 30s before it is removed
#     23m30s  scenario the autoscaler's caches stopped advancing for 1m
#     23m41s  autoscaler chose to remove the empty node g0-m4
#     23m46s  autoscaler asked to delete g0-m4 (unneeded)
#     23m46s  autoscaler lowered the target of g0 from 2 to 1 to remove unneeded nodes
#     23m46s  mcm dropped g0-m4 from the MachineDeployment's list of deletions
#     23m53s  autoscaler found g0-m4 unneeded; a node must stay so for 30s before it is removed
#     24m24s  autoscaler chose to remove the empty node g0-m4
#     24m29s  autoscaler asked to delete g0-m4 (unneeded)
#     24m34s  autoscaler lowered the target of g0 from 1 to 0 to remove unneeded nodes
#
version: 1
description: double-scale-down with autoscaler stale-watch.
duration: 25m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 668369
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 30s, scale-down-delay-after-add: 3m}}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: g0, max: 2, node: {cpu: 8, memory: 32Gi}}
workloads:
  - {name: w1, topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname}]}
events:
  - {at: 16m, do: scale, workload: w1, replicas: 2}
  - {at: 15m, do: rollout, nodeGroup: g0}
  - {at: 20m30s, do: scale, workload: w1, replicas: 3}
  # From here on, the faults that are needed to cause it.
  - {at: 23m30s, do: stale-watch, client: autoscaler, for: 1m}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [double-scale-down], allow: [wrong-node-removed]}}
policy: stock
