version: 1
description: Someone lowers a group by hand while its nodes are empty; demand returns once they are gone.
duration: 1h
autoscaler: {version: 1.30.1}
mcm: {version: 0.55.1}
nodeGroups:
  - {name: workers, min: 3, max: 10, size: 6, node: {cpu: 2, memory: 8Gi}, bootTime: 60s, deleteTime: 60s}
workloads:
  - {name: web, replicas: 3, requests: {cpu: 1500m, memory: 1Gi}}
events:
  - {at: 1m, do: resize, nodeGroup: workers, size: 4}
  - {at: 2m45s, do: scale, workload: web, replicas: 6}
