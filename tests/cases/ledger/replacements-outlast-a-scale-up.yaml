# The node of a scale-up arrives before the replacements of two lost ones.
duration: 1h10m
seed: 136560
autoscaler: {version: 1.36.1, flags: {scale-down-unneeded-time: 30s, scale-down-delay-after-delete: 1m}}
mcm: {version: 0.62.1}
nodeGroups:
  - name: g0
    zone: z0
    max: 7
    size: 5
    node: {cpu: 3, memory: 12Gi}
    bootTime: {min: 10s, max: 1m43s}
    deleteTime: 22s
  - {name: g1, zone: z1, max: 1, node: {cpu: 3, memory: 12Gi}}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m}}
  - {name: w0, replicas: 3, requests: {cpu: 600m}}
  - {name: w1, replicas: 3, requests: {cpu: 600m}}
  - {name: w2, replicas: 5, requests: {cpu: 300m}}
  - {name: w3, replicas: 3, requests: {cpu: 600m}}
  - {name: w4, requests: {cpu: 600m}}
  - name: w5
    replicas: 5
    requests: {cpu: 300m}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]
events:
  - {at: 11m1s, do: scale, workload: w1, replicas: 17}
  - {at: 10m40s, do: rollout, nodeGroup: g0}
  - {at: 5m55s, do: scale, workload: w4, replicas: 6}
  - {at: 22m50s, do: scale, workload: w1, replicas: 0}
  - {at: 1m12s, do: rollout, nodeGroup: g0}
  - {at: 5m19s, do: resize, nodeGroup: g0, size: 4}
  - {at: 7m, do: scale, workload: w2, replicas: 3}
  - {at: 23m30s, do: lose-node, nodeGroup: g0}
  - {at: 23m30s, do: lose-node, nodeGroup: g0}
cases:
  - {name: the replacements stay upcoming, policy: intent-ledger}
