version: 1
description: Demand returns while slow deletions are under way, and then falls below the group's minimum.
duration: 1h
autoscaler:
  version: 1.30.1
  flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 2m, cordon-node-before-terminating: true}
mcm: {version: 0.55.1}
nodeGroups:
  - {name: workers, min: 3, max: 10, size: 6, node: {cpu: 2, memory: 8Gi}, bootTime: 60s, deleteTime: 2m}
workloads:
  - {name: web, replicas: 6, requests: {cpu: 1500m, memory: 1Gi}}
events:
  - {at: 30s, do: scale, workload: web, replicas: 4}
  - {at: 3m, do: scale, workload: web, replicas: 6}
  - {at: 10m, do: scale, workload: web, replicas: 2}
