# Found by `scalerace explore` in a generated cluster, under stock: run 19791 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# below-min-size at 10m22s: the autoscaler lowered the target of g0 from 1 to 0, below its minimum of 1
#       8.5s  autoscaler found g0-m2 unneeded; a node must stay so for 10m before it is removed
#     10m12s  autoscaler chose to remove the empty node g0-m2
#     10m17s  autoscaler asked to delete g0-m2 (unneeded)
#     10m22s  autoscaler lowered the target of g0 from 1 to 0 to remove unneeded nodes
#
version: 1
description: below-min-size with no added fault.
duration: 11m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 702338
autoscaler: {version: 1.36.1}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: g0, min: 1, max: 3, size: 3, node: {cpu: 2, memory: 8Gi}}
events:
  - {at: 10m20s, do: resize, nodeGroup: g0, size: 1}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [below-min-size]}}
policy: stock
