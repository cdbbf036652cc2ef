# An operator has cordoned a node. The autoscaler taints it, fails to drain it, and takes its taint off again.
duration: 30m
autoscaler: {flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-failure: 1h, leader-elect: false}}
nodeGroups:
  - {name: a, min: 1, max: 2, size: 2, node: {cpu: 4, memory: 16Gi}}
workloads:
  - {name: small, replicas: 2, requests: {cpu: 100m}}
  - {name: big, replicas: 0, requests: {cpu: 3}}
events:
  - {at: 1s, do: cordon, nodeGroup: a}
  - {at: 1s, do: api-fault, client: autoscaler, resource: pods, mode: reject, for: 5m}
  - {at: 2m, do: scale, workload: big, replicas: 2}
  - {at: 2m, do: update, workload: small, pdb: {maxUnavailable: 0}}
cases:
  - {name: stock lifts the cordon with its taint, seeds: 5, expect: {final: {workloads.big.pendingPods: 0}}}
  - {name: the ledger leaves it, policy: intent-ledger, seeds: 5, expect: {final: {workloads.big.pendingPods: 1}}}
