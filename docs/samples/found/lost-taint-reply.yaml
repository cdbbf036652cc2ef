# Found by `scalerace explore` in a generated cluster, under stock: run 745 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# stranded-node at 24m14s: node g0-m2 stayed cordoned for 20m with nothing removing it
#       7.3s  autoscaler found g0-m1 and g0-m2 unneeded; a node must stay so for 1m before it is removed
#         1m  scenario the API began to lose the reply to the autoscaler's next request
#     1m7.8s  autoscaler tainted node g0-m2 ToBeDeletedByClusterAutoscaler
#     4m9.2s  autoscaler chose to remove the empty node g0-m1
#    4m14.2s  autoscaler asked to delete g0-m1 (unneeded)
#    4m14.2s  autoscaler lowered the target of g0 from 2 to 1 to remove unneeded nodes
#
version: 1
description: stranded-node with autoscaler lost-reply.
duration: 25m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 367377
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 1m}}
nodeGroups:
  - {name: g0, provider: aws-asg, min: 1, max: 2, size: 2, node: {cpu: 4, memory: 16Gi}}
events:
  # From here on, the faults that are needed to cause it.
  - {at: 1m, do: api-fault, client: autoscaler, mode: lost-reply, count: 1}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [stranded-node]}}
policy: stock
