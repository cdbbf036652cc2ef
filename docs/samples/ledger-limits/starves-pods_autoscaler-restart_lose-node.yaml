# Found by `scalerace explore` in a generated cluster, under intent-ledger: run 36168 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# A pod waited for 6m though a group could grow for it; under stock the longest wait was under 2m.
#
# pending-too-long at 20m56s: pod w1-p4 had no node for 6m, though it fits g0, whose target is 1 of at most 2
#     14m40s  scenario lowered the target of g0 from 1 to 0
#     14m56s  cluster created pod w1-p4
#     18m59s  autoscaler saw group g0 at target 0: 0 Ready, 0 upcoming
#     19m19s  autoscaler decided to add 1 node to g0 for 1 pending pod, and saw no upcoming node
#     19m19s  autoscaler raised the target of g0 from 0 to 1 for pending pods
#     19m19s  autoscaler began to wait for the new nodes of g0
#     19m19s  autoscaler expected the pending pods of w1 to fit existing or upcoming nodes
#
version: 1
description: starves-pods with autoscaler restart and lose-node.
duration: 1h10m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 252159
policy: intent-ledger
autoscaler: {version: 1.35.1, flags: {max-node-provision-time: 10m}}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: g0, max: 2, node: {cpu: 5, memory: 20Gi}}
workloads:
  - {name: w1}
events:
  - {at: 14m40s, do: resize, nodeGroup: g0, size: 0}
  - {at: 3m40s, do: resize, nodeGroup: g0, size: 0}
  # From here on, the faults that are needed to cause it.
  - {at: 12m, do: lose-node, nodeGroup: g0}
  - {at: 13m, do: restart, component: autoscaler, for: 1s}
checks: {pending-too-long: {after: 6m}}
# This case fails until the policy is fixed.
cases:
  - {name: no starves-pods, policy: intent-ledger, expect: {allow: [overprovisioning]}}
