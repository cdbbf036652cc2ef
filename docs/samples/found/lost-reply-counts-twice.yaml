# Found by `scalerace explore` in a generated cluster, under stock: run 416 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# double-scale-down at 10m22s: the autoscaler lowered the target of g0 from 1 to 0 for g0-m1, but had already lowered it for the same machine 5s earlier
#         8s  autoscaler found g0-m1 unneeded; a node must stay so for 10m before it is removed
#        10m  scenario the API began to lose the reply to the autoscaler's MachineDeployment requests
#     10m12s  autoscaler chose to remove the empty node g0-m1
#     10m17s  autoscaler asked to delete g0-m1 (unneeded)
#     10m17s  autoscaler lowered the target of g0 from 2 to 1 to remove unneeded nodes
#     10m17s  autoscaler its MachineDeployment update for g0 committed, but the reply was an error
#     10m17s  mcm dropped g0-m1 from the MachineDeployment's list of deletions
#     10m22s  autoscaler lowered the target of g0 from 1 to 0 to remove unneeded nodes
#
version: 1
description: double-scale-down with autoscaler lost-reply.
duration: 11m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 860172
autoscaler: {version: 1.36.1}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: g0, max: 2, size: 2, node: {cpu: 6, memory: 24Gi}}
events:
  # From here on, the faults that are needed to cause it.
  - {at: 10m, do: api-fault, client: autoscaler, mode: lost-reply, resource: machinedeployments}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [double-scale-down]}}
policy: stock
