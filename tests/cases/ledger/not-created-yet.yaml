# A machine of a fresh scale-up does not exist yet, while a rolling update deletes another.
duration: 1h10m
seed: 71426
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 1m}}
mcm: {version: 0.62.1}
nodeGroups:
  - name: g0
    max: 5
    size: 3
    node: {cpu: 4, memory: 16Gi, startupTaints: [{key: new}]}
    bootTime: {min: 10s}
    maxUnavailable: 1
workloads:
  - {name: w1, replicas: 3, requests: {cpu: 600m}, pdb: {maxUnavailable: 1}}
events:
  - {at: 14m50s, do: scale, workload: w1, replicas: 13}
  - {at: 15m30s, do: rollout, nodeGroup: g0}
  - {at: 4m, do: rollout, nodeGroup: g0}
cases:
  - {name: it is still awaited, policy: intent-ledger}
