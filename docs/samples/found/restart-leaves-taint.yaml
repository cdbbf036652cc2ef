# Found by `scalerace explore` in a generated cluster, under stock: run 16809 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# stranded-node at 45m16s: node g1-m3 stayed tainted for deletion for 20m with nothing removing it
#     13m51s  autoscaler found g1-m3 unneeded; a node must stay so for 1m before it is removed
#     23m55s  autoscaler tainted node g1-m3 ToBeDeletedByClusterAutoscaler
#        24m  scenario the autoscaler went down for 1s to restart, and lost its in-memory state
#        24m  scenario the API began to reject the autoscaler's next request
#     24m11s  autoscaler found g1-m5 unneeded; a node must stay so for 1m before it is removed
#     25m11s  autoscaler chose to remove the empty node g1-m5
#     25m16s  autoscaler asked to delete g1-m5 (unneeded)
#     25m16s  autoscaler lowered the target of g1 from 3 to 2 to remove unneeded nodes
#
version: 1
description: stranded-node with autoscaler reject and autoscaler restart.
duration: 46m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 515607
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 1m}}
nodeGroups:
  - {name: g0, provider: aws-asg, min: 2, max: 2, node: {cpu: 2, memory: 8Gi}}
  - {name: g1, provider: aws-asg, min: 2, max: 3, node: {cpu: 5, memory: 20Gi}}
workloads:
  - {name: w0, replicas: 4, requests: {cpu: 1800m}}
events:
  - {at: 12m, do: cordon, nodeGroup: g1, for: 27m}
  - {at: 5m, do: rollout, workload: w0}
  - {at: 13m44s, do: rollout, workload: w0}
  - {at: 6m, do: rollout, workload: w0}
  # From here on, the faults that are needed to cause it.
  - {at: 24m, do: restart, component: autoscaler, for: 1s}
  - {at: 24m, do: api-fault, client: autoscaler, mode: reject, count: 1}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [stranded-node]}}
policy: stock
