version: 1
description: One scale-up and one scale-down.
duration: 1h
autoscaler:
  version: 1.30.1
  flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: 3m}
mcm: {version: 0.55.1}
nodeGroups:
  - {name: workers, min: 1, max: 10, size: 4, node: {cpu: 2, memory: 8Gi}, bootTime: {min: 60s, max: 90s}}
workloads:
  - {name: web, replicas: 4, requests: {cpu: 1500m, memory: 1Gi}}
events:
  - {at: 1m, do: scale, workload: web, replicas: 7}
  - {at: 8m, do: scale, workload: web, replicas: 6}
