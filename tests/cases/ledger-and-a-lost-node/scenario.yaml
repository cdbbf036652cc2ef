# The autoscaler drains a node whose instance has died, while the machine controller deletes its Machine.
duration: 45m
seed: 853652
policy: intent-ledger
autoscaler: {version: 1.35.1, flags: {scale-down-unneeded-time: 5m, scale-down-delay-after-add: 5m}}
mcm: {version: 0.62.1}
nodeGroups: [{name: workers, min: 2, max: 10, node: {cpu: 4, memory: 16Gi}, bootTime: {min: 1m, max: 2m}}]
workloads: [{name: web, replicas: 6, requests: {cpu: 1, memory: 2Gi}, pdb: {maxUnavailable: 25%}}]
events:
  - {at: 2m, do: scale, workload: web, replicas: 24}
  - {at: 15m, do: scale, workload: web, replicas: 6}
  - {at: 1m55s, do: lose-node, nodeGroup: workers}
  - {at: 2m10s, do: lose-node, nodeGroup: workers}
  - {at: 25m, do: lose-node, nodeGroup: workers}
cases:
  - {name: its replacement stays}
