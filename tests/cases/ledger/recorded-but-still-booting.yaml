# A rolling update records a machine of a scale-up for deletion, a moment before it deletes it.
duration: 1h10m
seed: 617409
autoscaler: {version: 1.36.1}
mcm: {version: 0.62.1}
nodeGroups:
  - {name: g0, max: 4, node: {cpu: 4, memory: 16Gi}, bootTime: {min: 10s, max: 53s}, maxSurge: 0}
workloads:
  - {name: w0, requests: {cpu: 1800m}}
  - {name: w1, replicas: 2, requests: {cpu: 600m}}
  - {name: w2, requests: {cpu: 1200m}}
events:
  - {at: 14m24s, do: scale, workload: w0, replicas: 3}
  - {at: 15m4s, do: rollout, nodeGroup: g0}
cases:
  - {name: the machine is awaited until its deletion begins, policy: intent-ledger}
