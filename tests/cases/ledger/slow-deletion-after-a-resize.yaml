# MCM picks two victims for an operator's resize, but its requests are held until after the autoscaler's write.
duration: 5m
autoscaler: {flags: {scale-down-unneeded-time: 20s}}
nodeGroups:
  - {name: a, max: 9, size: 4, node: {cpu: 4, memory: 16Gi}}
events:
  - {at: 0s, do: api-fault, client: mcm, resource: machines, verb: write, mode: hold, for: 50s}
  - {at: 1s, do: resize, nodeGroup: a, size: 2}
  - {at: 10s, do: resize, nodeGroup: a, size: 4}
  - {at: 5s, do: scale, workload: web, replicas: 3}
workloads:
  - {name: web, replicas: 3, requests: {cpu: 3}}
cases:
  - {name: the autoscaler is not blamed for them, seeds: 40, expect: {final: {workloads.web.readyPods: 3}}}
