# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:18:42.812823Z.
version: 1
name: asg-lost-lease-1.36-1
description: The autoscaler cannot renew its lease for 25 s while two nodes boot.
duration: 3m20s
autoscaler:
  version: 1.36.1
  flags:
    initial-node-group-backoff-duration: 1m30s
    scale-down-unneeded-time: 40s
    max-node-provision-time: 2m
    scale-down-delay-after-add: 40s
    scale-down-delay-after-failure: 40s
    unremovable-node-recheck-timeout: 30s
  firstLoop: 0s
nodeGroups:
  - name: a
    provider: aws-asg
    min: 1
    max: 6
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 1m10s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 13s, do: scale, workload: web, replicas: 3}
  - {at: 31s, do: api-fault, client: autoscaler, mode: reject, resource: leases, for: 25s}
observed:
  seeds: 50
  share: 0.1
  series:
    nodeGroups.a.target: [[0s, 1], [23.2s, 3], [1m10.5s, 5], [3m16.9s, 3]]
    nodeGroups.a.readyNodes: [[0s, 1], [1m36.2s, 2], [1m36.3s, 3], [2m23.6s, 5]]
