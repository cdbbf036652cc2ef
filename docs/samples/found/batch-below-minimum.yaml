# Found by `scalerace explore` in a generated cluster, under stock: run 12896 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# below-min-size at 5m35.9s: the autoscaler lowered the target of g2 from 2 to 0, below its minimum of 1
#         5m  scenario lowered the target of g2 from 1 to 0
#     5m0.1s  mcm began to delete g2-m1 (running 1 pod) to meet the lower target
#    5m25.5s  autoscaler decided to add 1 node to g2 for 1 pending pod, and saw no upcoming node
#    5m25.6s  autoscaler raised the target of g2 from 0 to 1 for pending pods
#    5m25.6s  autoscaler decided to add 1 node to g2 for 1 pending pod, and saw no upcoming node
#    5m25.6s  autoscaler raised the target of g2 from 1 to 2 for pending pods
#    5m25.7s  mcm reconciled the MachineSet of g2: wants 1 machine, has 0
#      5m26s  mcm reconciled the MachineSet of g2: wants 2 machines, has 1
#      5m27s  scenario the cloud ran out of capacity for g2, for 2s
#    5m27.8s  machine-controller could not launch g2-m2 and g2-m3: the cloud refused
#    5m35.8s  autoscaler asked to delete g2-m2 and g2-m3 (failed to launch)
#    5m35.9s  autoscaler lowered the target of g2 from 2 to 0 to remove machines that failed to launch
#
version: 1
description: below-min-size with out-of-capacity.
duration: 6m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 187926
autoscaler: {version: 1.36.1}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: g1, max: 0}
  - {name: g2, min: 1, max: 2, node: {cpu: 3, memory: 12Gi}}
workloads:
  - {name: w1}
events:
  - {at: 5m, do: resize, nodeGroup: g2, size: 0}
  # From here on, the faults that are needed to cause it.
  - {at: 5m27s, do: cloud-fault, nodeGroup: g2, mode: out-of-capacity, for: 2s}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [below-min-size], allow: [overprovisioning]}}
policy: stock
