# Found by `scalerace explore` in a generated cluster, under stock: run 6690 of seed 1.
# `scalerace run` replays this file, and `scalerace test` checks its case.
#
# idle-node at 38m16s: g3-m7 stayed empty for 14m, which is 10m longer than all scale-down delays
#     15m51s  autoscaler kept g3-m7: a pod of w1 fits on no other node
#     21m10s  autoscaler resumed scale-down
#
version: 1
description: idle-node with no added fault.
duration: 39m
# The faults are timed to this seed, which sets the controllers' phases.
seed: 487019
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 0s}}
nodeGroups:
  - {name: g0, provider: aws-asg, max: 3, size: 2, node: {cpu: 5, memory: 20Gi}, bootTime: {min: 10s}}
  - {name: g1, provider: aws-asg, min: 1, max: 2, node: {cpu: 6, memory: 24Gi}}
  - {name: g3, provider: aws-asg, max: 1, node: {cpu: 5, memory: 20Gi}}
workloads:
  - {name: w0, requests: {cpu: 1500m}}
  - name: w1
    requests: {cpu: 900m}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]
  - {name: w2, requests: {cpu: 1200m}, priority: 10}
events:
  - {at: 24m, do: scale, workload: w2, replicas: 0}
  - {at: 14m, do: scale, workload: w1, replicas: 5}
  - {at: 24m, do: rollout, workload: w1}
  - {at: 12m, do: update, workload: w1, pdb: {maxUnavailable: 0, unhealthyPodEvictionPolicy: IfHealthyBudget}}
  - {at: 21m, do: scale, workload: w2, replicas: 19}
  - {at: 7m, do: scale, workload: w0, replicas: 3}
  - {at: 8m, do: update, workload: w1, annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "true"}}
# Once a policy fixes it, add a case with that policy and no `expect`.
cases:
  - {name: as found, policy: stock, expect: {violations: [idle-node]}}
policy: stock
