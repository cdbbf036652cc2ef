# Found by `scalerace explore` in a generated cluster, under stock: run 6837 of seed 2.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# wrong-node-removed at 37.9s: the autoscaler lowered the target of g0, and that removed g0-m1 (running 1 pod), which it had not chosen
#       5.5s  scenario the cloud ran out of capacity for g0, for 32.4s
#      10.4s  scenario the API began to delay the autoscaler's requests, for 1s
#      20.5s  autoscaler its Lease update timed out after 10s
#      20.6s  cluster the autoscaler could not renew its lease, so it exited and lost its in-memory state
#        30s  scenario the API began to delay the autoscaler's next request
#      31.8s  asg could not launch an instance for g0: the cloud refused (over 5.8s)
#      37.5s  autoscaler decided to add 1 node to g0 for 1 pending pod, and saw no upcoming node
#      37.6s  autoscaler raised the target of g0 from 1 to 2 for pending pods
#      37.9s  autoscaler saw group g0 at target 2: 1 Ready, 1 failed to launch, 1 upcoming
#      37.9s  autoscaler asked to shrink group g0 by 1 (failed to launch)
#      37.9s  autoscaler lowered the target of g0 from 2 to 1 to remove machines that failed to launch
#      37.9s  asg began to delete g0-m1 (running 1 pod) to meet the lower target
#
version: 1
description: wrong-node-removed with autoscaler slow-api and out-of-capacity.
duration: 1m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 665940
autoscaler: {version: 1.36.1}
nodeGroups:
  - {name: g0, provider: aws-asg, max: 2, size: 1, node: {cpu: 2, memory: 8Gi}}
workloads:
  - {name: w0, replicas: 2, requests: {cpu: 1500m}}
events:
  # From here on, the faults that are needed to cause it.
  - {at: 5.527s, do: cloud-fault, nodeGroup: g0, mode: out-of-capacity, for: 32.402s}
  - {at: 10.42s, do: api-fault, client: autoscaler, mode: delay, delay: 10s, for: 1s}
  - {at: 30s, do: api-fault, client: autoscaler, mode: delay, count: 1, delay: 617ms}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [wrong-node-removed]}}
policy: stock
