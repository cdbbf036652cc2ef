# Found by `scalerace explore` in a generated cluster, under stock: run 13349 of seed 2.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# wrong-node-removed at 1m9.2s: the autoscaler lowered the target of g1, and that removed g1-m4 (running 2 pods), which it had not chosen
#         5s  scenario the autoscaler's MachineDeployment cache stopped advancing for 1m
#       8.5s  autoscaler saw group g1 at target 0: 0 Ready, 0 upcoming
#       8.6s  autoscaler decided to add 3 nodes to g1 for 6 pending pods, and saw no upcoming node
#       8.6s  autoscaler raised the target of g1 from 0 to 3 for pending pods
#       8.7s  mcm reconciled the MachineSet of g1: wants 3 machines, has 0
#       1m4s  autoscaler saw group g1 at target 0: 2 Ready, 0 upcoming
#       1m4s  autoscaler decided to add 1 node to g1 for 1 pending pod, and saw no upcoming node
#     1m9.1s  autoscaler lowered the target of g1 from 3 to 1 by adding to a stale size
#     1m9.2s  mcm reconciled the MachineSet of g1: wants 1 machine, has 3
#     1m9.2s  mcm began to delete g1-m4 (running 2 pods) to meet the lower target
#
version: 1
description: wrong-node-removed with autoscaler stale-watch.
duration: 2m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 326326
autoscaler: {version: 1.36.1, flags: {expander: [random]}}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: g0, max: 1, node: {cpu: 2, memory: 8Gi}}
  - {name: g1, max: 3, node: {cpu: 3, memory: 12Gi}, bootTime: {min: 10s}}
workloads:
  - {name: w0, requests: {cpu: 1800m}}
  - {name: w1}
  - name: w2
    replicas: 4
    requests: {cpu: 900m}
    topologySpreadConstraints: [{topologyKey: kubernetes.io/hostname}]
events:
  # From here on, the faults that are needed to cause it.
  - {at: 5s, do: stale-watch, client: autoscaler, resource: machinedeployments, for: 1m}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [wrong-node-removed], allow: [overprovisioning]}}
policy: stock
