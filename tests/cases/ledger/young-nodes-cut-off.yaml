# Young nodes turn unready, and the release takes them for nodes that are starting.
duration: 1h10m
seed: 328309
autoscaler: {version: 1.28.0}
mcm: {version: 0.53.0}
nodeGroups:
  - {name: g0, max: 3, node: {cpu: 4, memory: 16Gi}}
workloads:
  - {name: w0, replicas: 2, requests: {cpu: 1800m}}
  - {name: w2, requests: {cpu: 600m}}
events:
  - {at: 4m, do: resize, nodeGroup: g0, size: 0}
  - {at: 9m, do: scale, workload: w2, replicas: 2}
  - {at: 8m, do: partition, nodeGroup: g0, count: 2, for: 10m}
checks: {pending-too-long: {after: 6m}}
cases:
  - {name: they are not upcoming, policy: intent-ledger}
