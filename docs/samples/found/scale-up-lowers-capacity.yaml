# Found by `scalerace explore` in a generated cluster, under stock: run 7971 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# wrong-node-removed at 15m35s: the autoscaler lowered the target of g0, and that removed g0-m1 (running 5 pods), which it had not chosen
#       8.1s  autoscaler saw group g0 at target 0: 0 Ready, 0 upcoming
#       8.1s  autoscaler decided to add 1 node to g0 for 5 pending pods, and saw no upcoming node
#       8.1s  autoscaler raised the target of g0 from 0 to 1 for pending pods
#    1m48.9s  autoscaler saw group g0 at target 1: 1 Ready, 0 upcoming
#     15m35s  autoscaler decided to add 1 node to g0 for 2 pending pods, and saw no upcoming node
#     15m35s  autoscaler lowered the target of g0 from 5 to 2 by adding to a stale size
#     15m35s  asg began to delete g0-m1 (running 5 pods) to meet the lower target
#
version: 1
description: wrong-node-removed with no added fault.
duration: 16m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 668369
autoscaler: {version: 1.36.1}
nodeGroups:
  - {name: g0, provider: aws-asg, max: 5, node: {cpu: 8, memory: 32Gi}}
workloads:
  - {name: w0, replicas: 5, requests: {cpu: 1200m}}
events:
  - {at: 15m30s, do: rollout, workload: w0}
  - {at: 15m30s, do: resize, nodeGroup: g0, size: 5}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [wrong-node-removed]}}
policy: stock
