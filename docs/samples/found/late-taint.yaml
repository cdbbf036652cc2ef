# Found by `scalerace explore` in down-then-up, under stock: run 498 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# stranded-node at 34m19s: node workers-m7 stayed cordoned for 20m with nothing removing it
#      10m3s  autoscaler found workers-m7 and workers-m10 unneeded; a node must stay so for 1m before it is removed
#        11m  operator the API began to hold the autoscaler's next Node write, for 45s
#     11m45s  autoscaler tainted node workers-m7 ToBeDeletedByClusterAutoscaler
#      14m9s  autoscaler chose to remove the empty node workers-m10
#     14m14s  autoscaler asked to delete workers-m10 (unneeded)
#     14m19s  autoscaler lowered the target of workers from 4 to 3 to remove unneeded nodes
#
# Modelled: Cluster Autoscaler 1.36.1 (no recording), MCM 0.62.1 (no recording).
version: 1
description: stranded-node with autoscaler slow-api.
duration: 1h
# The faults are timed to this seed, which sets the controllers' phases.
seed: 269553
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 2m}}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: workers, min: 3, max: 10, size: 6, node: {cpu: 2, memory: 8Gi}, bootTime: 1m, deleteTime: 2m}
workloads:
  - {name: web, replicas: 6, requests: {cpu: 1500m, memory: 1Gi}}
events:
  - {at: 30s, do: scale, workload: web, replicas: 4}
  - {at: 3m, do: scale, workload: web, replicas: 6}
  - {at: 10m, do: scale, workload: web, replicas: 2}
  # From here on, the faults that are needed to cause it.
  - {at: 11m, do: api-fault, client: autoscaler, mode: hold, resource: nodes, verb: write, count: 1, for: 45s}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [stranded-node], allow: [overprovisioning]}}
policy: stock
