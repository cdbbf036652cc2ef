# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T15:53:09.437268Z.
version: 1
name: asg-hang-while-draining-1.36
description: The autoscaler hangs for 45 s just after it has tainted a node that must be drained.
duration: 3m40s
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
    size: 3
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 3, requests: {cpu: 500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 52s, do: hang, component: autoscaler, for: 45s}
observed:
  series:
    nodeGroups.a.target: [[0s, 3], [50.6s, 2], [2m27.5s, 1]]
    nodeGroups.a.readyNodes: [[0s, 3], [1m2.7s, 2], [2m39.5s, 1]]
