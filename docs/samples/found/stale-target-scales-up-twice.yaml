# Found by `scalerace explore` in a generated cluster, under stock: run 2612 of seed 3.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# overprovisioning at 12s: the autoscaler raised the target of g2 from 0 to 1 for 1 waiting pod, with 1 node of an earlier scale-up still on the way
#       1.8s  autoscaler saw group g0 at target 0: 0 Ready, 0 upcoming
#       1.8s  autoscaler saw group g2 at target 0: 0 Ready, 0 upcoming
#        11s  scenario the autoscaler's caches stopped advancing for 1s
#      11.9s  autoscaler decided to add 1 node to g0 for 1 pending pod, and saw no upcoming node
#      11.9s  autoscaler raised the target of g0 from 0 to 1 for pending pods
#        12s  autoscaler decided to add 1 node to g2 for 1 pending pod, and saw no upcoming node
#        12s  autoscaler raised the target of g2 from 0 to 1 for pending pods
#
version: 1
description: overprovisioning with autoscaler stale-watch.
duration: 1m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 689906
autoscaler: {version: 1.36.1}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: g0, max: 1, node: {cpu: 6, memory: 24Gi}}
  - {name: g2, max: 1, node: {cpu: 5, memory: 20Gi}}
workloads:
  - {name: w4}
events:
  # From here on, the faults that are needed to cause it.
  - {at: 11s, do: stale-watch, client: autoscaler, for: 1s}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [overprovisioning]}}
policy: stock
