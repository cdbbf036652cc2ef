# Found by `scalerace explore` in up-and-down, under stock: run 2774 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# double-scale-down at 10m39s: the autoscaler lowered the target of workers from 7 to 6 for workers-m8, but had already lowered it for the same machine 15.9s earlier
#    8m17.2s  autoscaler found workers-m8 unneeded; the timer runs for 2m
#     10m15s  operator the autoscaler's caches stopped advancing for 20s
#     10m18s  autoscaler chose to remove the empty node workers-m8
#     10m23s  autoscaler asked to delete workers-m8 (unneeded)
#     10m23s  autoscaler lowered the target of workers from 8 to 7 to remove unneeded nodes
#     10m23s  mcm dropped workers-m8 from the MachineDeployment's list of deletions
#     10m29s  autoscaler chose to remove the empty node workers-m8
#     10m34s  autoscaler asked to delete workers-m8 (unneeded)
#     10m39s  autoscaler lowered the target of workers from 7 to 6 to remove unneeded nodes
#
# Modelled: Cluster Autoscaler 1.30.2 (checked against the real one), MCM 0.56.1 (checked against the real one).
version: 1
description: double-scale-down with autoscaler stale-watch and lose-node.
duration: 1h
# The faults are timed to this seed, which sets the controllers' phases.
seed: 135471
autoscaler: {version: 1.30.2, flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: 3m}}
mcm: {version: 0.56.1}
nodeGroups:
  - {name: workers, min: 1, max: 10, size: 4, node: {cpu: 2, memory: 8Gi}, bootTime: {min: 1m}}
workloads:
  - {name: web, replicas: 4, requests: {cpu: 1500m, memory: 1Gi}}
events:
  - {at: 1m, do: scale, workload: web, replicas: 7}
  - {at: 8m, do: scale, workload: web, replicas: 6}
  # From here on, the faults that are needed to cause it.
  - {at: 1m, do: lose-node, nodeGroup: workers}
  - {at: 10m15s, do: stale-watch, client: autoscaler, for: 20s}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [double-scale-down], allow: [wrong-node-removed]}}
policy: stock
