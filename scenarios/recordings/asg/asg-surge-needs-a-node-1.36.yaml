# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T15:55:36.849071Z.
version: 1
name: asg-surge-needs-a-node-1.36
description: "A Deployment's rollout can go on only with one more node, which is removed afterwards."
duration: 4m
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
  - name: web
    replicas: 3
    requests: {cpu: 1500m, memory: 256Mi}
    startTime: 1s
    readyTime: 6s
    maxSurge: 1
    maxUnavailable: 0
events:
  - {at: 13s, do: rollout, workload: web}
observed:
  series:
    nodeGroups.a.target: [[0s, 3], [23.1s, 4], [2m21.2s, 3]]
    nodeGroups.a.readyNodes: [[0s, 3], [59.2s, 4], [2m33.2s, 3]]
