# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T16:38:56.651208Z.
version: 1
name: asg-candidate-ttl-1.36
description: "The autoscaler restarts while a node is unneeded, with node-deletion-candidate-ttl set."
duration: 3m20s
autoscaler:
  version: 1.36.1
  flags:
    initial-node-group-backoff-duration: 1m30s
    scale-down-unneeded-time: 1m30s
    max-node-provision-time: 2m
    scale-down-delay-after-add: 40s
    scale-down-delay-after-failure: 40s
    unremovable-node-recheck-timeout: 30s
    node-deletion-candidate-ttl: 10m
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
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 1m3s, do: restart, component: autoscaler, for: 5s}
observed:
  series: {nodeGroups.a.target: [[0s, 3], [2m56.3s, 2]], nodeGroups.a.readyNodes: [[0s, 3], [3m8.4s, 2]]}
