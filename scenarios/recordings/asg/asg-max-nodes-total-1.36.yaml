# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T15:54:25.055096Z.
version: 1
name: asg-max-nodes-total-1.36
description: "The limit for the cluster cuts a scale-up short, until another group shrinks."
duration: 4m40s
autoscaler:
  version: 1.36.1
  flags:
    max-nodes-total: 5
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
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: a}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
  - name: b
    provider: aws-asg
    min: 1
    max: 6
    size: 3
    node: {cpu: 1930m, memory: 7Gi, labels: {pool: b}}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, requests: {cpu: 1500m, memory: 256Mi}, nodeSelector: {pool: a}, startTime: 1s}
  - {name: batch, replicas: 3, requests: {cpu: 1500m, memory: 256Mi}, nodeSelector: {pool: b}, startTime: 1s}
events:
  - {at: 13s, do: scale, workload: web, replicas: 4}
  - {at: 1m23s, do: scale, workload: batch, replicas: 1}
observed:
  series:
    nodeGroups.a.target: [[0s, 1], [23.4s, 2], [2m35.2s, 4]]
    nodeGroups.a.readyNodes: [[0s, 1], [59.4s, 2], [3m11.2s, 4]]
    nodeGroups.b.target: [[0s, 3], [2m19.7s, 2], [2m19.8s, 1]]
    nodeGroups.b.readyNodes: [[0s, 3], [2m31.7s, 2], [2m31.8s, 1]]
