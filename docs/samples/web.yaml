version: 1
description: A web service that triples its replicas, on one node group.
duration: 30m
autoscaler:
  flags: {scale-down-unneeded-time: 5m}
nodeGroups:
  - name: workers
    min: 1
    max: 10
    size: 2
    node: {cpu: 4, memory: 16Gi}
    bootTime: {min: 1m, max: 2m}
workloads:
  - {name: web, replicas: 6, requests: {cpu: 1, memory: 1Gi}}
events:
  - {at: 1m, do: scale, workload: web, replicas: 18}
