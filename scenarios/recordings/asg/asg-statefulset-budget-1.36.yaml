# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T15:55:46.143491Z.
version: 1
name: asg-statefulset-budget-1.36
description: Nodes with the slow pods of a StatefulSet are drained under a budget of one.
duration: 4m40s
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
  - name: db
    kind: StatefulSet
    replicas: 3
    requests: {cpu: 400m, memory: 256Mi}
    pdb: {maxUnavailable: 1}
    startTime: 1s
    readyTime: 25s
    stopTime: 8s
observed:
  series:
    nodeGroups.a.target: [[0s, 3], [55.5s, 2], [2m26.6s, 1]]
    nodeGroups.a.readyNodes: [[0s, 3], [1m7.6s, 2], [2m38.6s, 1]]
