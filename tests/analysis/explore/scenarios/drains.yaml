version: 1
description: Half-empty nodes are drained under a disruption budget, beside a DaemonSet, and needed again later.
duration: 1h
autoscaler:
  version: 1.30.1
  flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: 3m}
mcm: {version: 0.55.1}
nodeGroups:
  - {name: workers, min: 2, max: 9, size: 6, node: {cpu: 4, memory: 16Gi}, deleteTime: {min: 20s, max: 60s}}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}}
  - {name: batch, replicas: 6, requests: {cpu: 2500m, memory: 2Gi}}
  - name: api
    replicas: 6
    requests: {cpu: 1, memory: 1Gi}
    pdb: {maxUnavailable: 1}
    readyTime: 10s
    stopTime: 15s
events:
  - {at: 1m, do: scale, workload: batch, replicas: 0}
  - {at: 15m, do: scale, workload: batch, replicas: 3}
