# Recorded on Cluster Autoscaler 1.36.0, MCM 0.62.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T19:10:46.22055Z.
version: 1
name: 2026-mcm-stale-machines
description: "The autoscaler removes two empty nodes within one second. MCM's cache of Machines stalls between the two marks. The two delays only make that moment easy to hit."
duration: 2m10s
autoscaler:
  version: 1.36.0
  flags: {scale-down-unneeded-time: 15s, max-bulk-soft-taint-count: 0, cordon-node-before-terminating: false}
  firstLoop: 0s
mcm: {version: 0.62.1}
nodeGroups:
  - {name: w, min: 1, max: 4, size: 2, node: {cpu: 2, memory: 8Gi}, bootTime: 15s, deleteTime: 10s}
workloads:
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 1Gi}, startTime: 1s}
events:
  - {at: 3s, do: resize, nodeGroup: w, size: 4}
  - at: 53s
    do: api-fault
    client: autoscaler
    mode: delay
    resource: nodes
    verb: write
    delay: 50ms
    for: 5s
  - {at: 53s, do: api-fault, client: mcm, mode: delay, resource: machines, verb: write, delay: 4s, for: 9s}
  - {at: 1m1s, do: stale-watch, client: mcm, resource: machines, for: 6s}
observed:
  series:
    nodeGroups.w.target: [[0s, 2], [3s, 4], [55.4s, 3], [55.6s, 2], [1m24.6s, 3]]
    nodeGroups.w.readyNodes:
      - [0s, 2]
      - [25.3s, 3]
      - [25.4s, 4]
      - [1m29.5s, 5]
      - [1m39.1s, 4]
      - [1m42.4s, 3]
      - [1m44.4s, 2]
      - [2m4.6s, 3]
