# Found by `scalerace explore` in a generated cluster, under stock: run 4867 of seed 3.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# autoscaler-stuck at 12m3s: for 5m2.1s (31 loops) no group could scale, because the autoscaler tried to cancel 1 instance of g2 that never launched, and aborted its loop when that failed. Its own provider code counts such instances as existing nodes, and so refuses DecreaseTargetSize
#         1m  scenario the cloud ran out of capacity for g2, for 20m
#    3m59.5s  autoscaler saw group g2 at target 2: 1 Ready, 1 failed to launch, 0 upcoming
#     7m0.6s  autoscaler called DecreaseTargetSize to shrink group g2 by 1 (requested nodes never appeared)
#     7m0.6s  autoscaler DecreaseTargetSize failed for group g2: its provider code refused, since it lists more instances than the new target
#     7m0.6s  autoscaler ended its loop early: DecreaseTargetSize failed
#      12m3s  autoscaler called DecreaseTargetSize to shrink group g2 by 1 (requested nodes never appeared)
#      12m3s  autoscaler DecreaseTargetSize failed for group g2: its provider code refused, since it lists more instances than the new target
#      12m3s  autoscaler ended its loop early: DecreaseTargetSize failed
#
version: 1
description: autoscaler-stuck with lose-node and out-of-capacity.
duration: 13m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 255224
autoscaler: {version: 1.36.1, flags: {max-node-provision-time: 5m}}
nodeGroups:
  - {name: g2, provider: aws-asg, min: 2, max: 2, node: {cpu: 2, memory: 8Gi}}
events:
  # From here on, the faults that are needed to cause it.
  - {at: 1m, do: cloud-fault, nodeGroup: g2, mode: out-of-capacity, for: 20m}
  - {at: 1m, do: lose-node, nodeGroup: g2}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [autoscaler-stuck]}}
policy: stock
