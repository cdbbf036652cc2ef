# Found by `scalerace explore` in a generated cluster, under intent-ledger: run 138159 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# A pod waited for 7m though a group could grow for it; under stock the longest wait was under 3m.
#
# pending-too-long at 21m23s: pod w0-p16 had no node for 7m, though it fits g0, whose target is 1 of at most 2
#     12m42s  autoscaler found g0-m3 unneeded; a node must stay so for 59.9s before it is removed
#     13m43s  autoscaler chose to remove the empty node g0-m3
#     13m43s  autoscaler asked to delete g0-m3 (unneeded)
#     13m43s  autoscaler lowered the target of g0 from 2 to 1 to remove unneeded nodes
#     14m23s  cluster created pod w0-p16
#     17m15s  autoscaler gave up on the scale-up of g0: timed out; backed off from the group for 4m59.9s
#     17m15s  autoscaler skipped g0 for w0: it is backed off for 4m59.9s
#
version: 1
description: starves-pods with autoscaler slow-api and lose-node.
duration: 1h10m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 112006
policy: intent-ledger
autoscaler: {version: 1.19.1, flags: {scale-down-unneeded-time: 1m}}
mcm: {version: 0.39.0}
nodeGroups:
  - name: g0
    min: 1
    max: 2
    node: {cpu: 7, memory: 28Gi, startupTaints: [{key: new}]}
    bootTime: {min: 10s, max: 1m4s}
workloads:
  - {name: w0, requests: {cpu: 900m}}
events:
  - {at: 10s, do: scale, workload: w0, replicas: 8}
  - {at: 5m, do: scale, workload: w0, replicas: 0}
  - {at: 14m23s, do: scale, workload: w0, replicas: 1}
  # From here on, the faults that are needed to cause it.
  - {at: 1m13s, do: lose-node, nodeGroup: g0, count: 2}
  - {at: 2m55s, do: api-fault, client: autoscaler, mode: hold, for: 10s}
checks: {pending-too-long: {after: 7m}}
# This case fails until the policy is fixed.
cases:
  - {name: no starves-pods, policy: intent-ledger}
