version: 1
description: starves-pods with never-joins and out-of-capacity.
duration: 1h10m
seed: 280294
policy: intent-ledger
autoscaler: {version: 1.33.4}
mcm: {version: 0.61.3, machineControllerFlags: {machine-drain-timeout: 10m}}
nodeGroups:
  - {name: g0, max: 3, node: {cpu: 4, memory: 16Gi}}
  - {name: g1, max: 4, node: {cpu: 2, memory: 8Gi}}
workloads:
  - {name: w0, requests: {cpu: 900m}}
  - {name: w1, replicas: 2, requests: {cpu: 1200m}}
  - {name: w2, requests: {cpu: 900m}}
  - {name: w3, requests: {cpu: 900m}, pdb: {maxUnavailable: 0}}
events:
  - {at: 4m, do: rollout, nodeGroup: g0}
  - {at: 22m, do: scale, workload: w0, replicas: 2}
  - {at: 12m, do: scale, workload: w2, replicas: 8}
  - {at: 12m5s, do: cloud-fault, nodeGroup: g0, mode: out-of-capacity, for: 2s}
  - {at: 22m8s, do: cloud-fault, nodeGroup: g0, mode: never-joins, for: 10m9.01s}
checks: {pending-too-long: {after: 25m}}
# This case fails until the policy is fixed.
cases:
  - {name: no starves-pods, policy: intent-ledger}

