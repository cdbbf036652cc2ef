# Found by `scalerace explore` in up-and-down, under stock: run 1106 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# double-scale-down at 10m24s: the autoscaler lowered the target of workers from 6 to 5 for workers-m5, but had already lowered it for the same machine 15.9s earlier
#     8m2.5s  autoscaler found workers-m5 unneeded; a node must stay so for 2m before it is removed
#        10m  scenario the autoscaler's caches stopped advancing for 20s
#      10m3s  autoscaler chose to remove the empty node workers-m5
#      10m8s  autoscaler asked to delete workers-m5 (unneeded)
#      10m8s  autoscaler lowered the target of workers from 7 to 6 to remove unneeded nodes
#      10m9s  mcm dropped workers-m5 from the MachineDeployment's list of deletions
#     10m14s  autoscaler chose to remove the empty node workers-m5
#     10m19s  autoscaler asked to delete workers-m5 (unneeded)
#     10m24s  autoscaler lowered the target of workers from 6 to 5 to remove unneeded nodes
#
# Modelled: Cluster Autoscaler 1.30.2 (matches recordings), MCM 0.56.1 (matches recordings).
version: 1
description: double-scale-down with autoscaler stale-watch.
duration: 1h
# The faults are timed to this seed, which sets the controllers' phases.
seed: 866389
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
  - {at: 10m, do: stale-watch, client: autoscaler, for: 20s}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - name: as found
    policy: stock
    expect: {violations: [double-scale-down], allow: [wrong-node-removed, overprovisioning]}
policy: stock
