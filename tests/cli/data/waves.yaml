# Demand comes back a few minutes after it has gone.
duration: 20m
autoscaler:
  flags: {scale-down-delay-after-add: 1m}
nodeGroups:
  - {name: a, min: 1, max: 10, size: 4, node: {cpu: 2, memory: 8Gi}}
workloads:
  - {name: web, replicas: 4, requests: {cpu: 1500m}}
events:
  - {at: 1m, do: scale, workload: web, replicas: 1}
  - {at: 10m, do: scale, workload: web, replicas: 4}
