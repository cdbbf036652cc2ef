# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:00:02.156247Z.
version: 1
name: asg-startup-taint-1.36
description: New nodes keep a taint for 45 s that the autoscaler has not been told of.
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
    node: {cpu: 1930m, memory: 7Gi, startupTaints: [{key: network/not-ready, value: "true"}]}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    startupTime: 45s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 13s, do: scale, workload: web, replicas: 3}
observed:
  series:
    nodeGroups.a.target: [[0s, 1], [23.3s, 3], [1m3.8s, 5], [2m40.1s, 3]]
    nodeGroups.a.readyNodes: [[0s, 1], [59.3s, 3], [1m39.9s, 5], [2m52.1s, 3]]
