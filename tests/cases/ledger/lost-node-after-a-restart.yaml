# After a restart, the ledger reads an old scale-up whose node came and was lost.
duration: 1h10m
seed: 534783
autoscaler: {version: 1.20.0}
mcm: {version: 0.44.0}
hpa: {version: 1.34.3}
nodeGroups:
  - {name: g0, max: 3, node: {cpu: 8, memory: 32Gi}, bootTime: {min: 10s}}
workloads:
  - {name: w0, requests: {cpu: 1200m}, hpa: {minReplicas: 2, maxReplicas: 2}}
  - {name: w1, requests: {cpu: 1800m}}
  - {name: w2, requests: {cpu: 1800m}}
  - {name: w3, requests: {cpu: 1500m}}
  - {name: w4, replicas: 5, requests: {cpu: 900m}}
  - {name: w5, replicas: 5, requests: {cpu: 600m}}
events:
  - {at: 1m40s, do: resize, nodeGroup: g0, size: 1}
  - {at: 1m50s, do: lose-node, nodeGroup: g0, count: 3}
  - {at: 3m, do: restart, component: autoscaler, for: 1s}
checks: {pending-too-long: {after: 5m}}
cases:
  - {name: a lost node is not awaited, policy: intent-ledger}
