# Found by `scalerace explore` in a generated cluster, under intent-ledger: run 10092 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# A pod waited for 27m though a group could grow for it; under stock the longest wait was under 16m.
#
# pending-too-long at 37m10s: pod w2-p1 had no node for 25m, though it fits g0, whose target is 0 of at most 2
#         0s  cluster created pod w2-p1
#      792ms  autoscaler saw group g0 at target 0: 0 Ready, 0 upcoming
#        11s  autoscaler decided to add 1 node to g0 for 1 pending pod, and saw no upcoming node
#        11s  autoscaler raised the target of g0 from 0 to 1 for pending pods
#        12s  scenario new instances of g0 stopped joining the cluster, for 2s
#        12m  scenario the API began to reject the autoscaler's requests, for 10s
#      12m8s  autoscaler its Lease read failed
#     12m10s  cluster the autoscaler could not renew its lease, so it exited and lost its in-memory state
#     27m30s  autoscaler asked to delete g0-m1 (never registered)
#     27m30s  autoscaler lowered the target of g0 from 1 to 0 to remove machines that never registered
#     27m30s  autoscaler skipped g0 for w2: it is backed off for 9m59.9s
#
version: 1
description: starves-pods with autoscaler reject and never-joins.
duration: 1h10m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 80761
policy: intent-ledger
autoscaler: {version: 1.35.1}
nodeGroups:
  - {name: g0, provider: aws-asg, max: 2, node: {cpu: 6, memory: 24Gi}, asg: {deadNodeRemoval: when-unready}}
workloads:
  - {name: w2}
events:
  # From here on, the faults that are needed to cause it.
  - {at: 12s, do: cloud-fault, nodeGroup: g0, mode: never-joins, for: 2s}
  - {at: 12m, do: api-fault, client: autoscaler, mode: reject, for: 10s}
checks: {pending-too-long: {after: 25m}}
# This case fails until the policy is fixed.
cases:
  - {name: no starves-pods, policy: intent-ledger, expect: {allow: [overprovisioning]}}
