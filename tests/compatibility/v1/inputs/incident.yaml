version: 1
description: A lost reply makes the autoscaler lower a target twice. Prices, cases and a recording fill every result.
duration: 4m
start: 2024-12-14T21:39:00Z
policy: naive
autoscaler:
  version: 1.30.1
  flags: {scale-down-unneeded-time: 30s, scale-down-delay-after-add: 0s, cores-total: "0:64"}
mcm: {version: 0.55.1}
nodeGroups:
  - {name: a, max: 4, size: 3, node: {cpu: 2, memory: 8Gi}, pricePerHour: 0.1}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 1500m}}
  - {name: large, replicas: 1, requests: {cpu: 8}}
events:
  - {at: 10s, do: api-fault, client: autoscaler, mode: lost-reply, resource: machinedeployments, verb: write, count: 1}
observed: {series: {nodeGroups.a.target: [[0s, 3], [45s, 1], [80s, 3], [220s, 2]]}}
