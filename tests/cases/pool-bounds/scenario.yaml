# GKE's total bounds hold for the sum of a pool's zones.
duration: 70m
autoscaler: {flags: {balance-similar-node-groups: true}}
nodeGroups:
  - &zone {name: a, provider: aws-asg, cloud: gce, zone: a, max: 5, size: 1, pool: {name: p, min: 2, max: 5}, node: {cpu: 2, memory: 8Gi}}
  - {<<: *zone, name: b, zone: b}
  - {<<: *zone, name: c, zone: c}
workloads:
  - {name: web, replicas: 3, requests: {cpu: 1500m}}
cases:
  - name: it grows to the pool's maximum, evenly
    seeds: 5
    set: {events: [{at: 1m, do: scale, workload: web, replicas: 9}]}
    expect:
      always: {nodeGroups.a.target: "<= 2", nodeGroups.b.target: "<= 2", nodeGroups.c.target: "<= 2"}
      final: {workloads.web.readyPods: 5}
  - name: it shrinks to the pool's minimum
    seeds: 5
    set: {events: [{at: 1m, do: scale, workload: web, replicas: 0}]}
    expect: {metrics: {machinesDeleted: 1}}
