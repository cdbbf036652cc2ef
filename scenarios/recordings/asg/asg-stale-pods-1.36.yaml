# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T15:59:30.326762Z.
version: 1
name: asg-stale-pods-1.36
description: "The autoscaler's cache of pods stops after a scale-up has begun."
duration: 4m20s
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
    max: 8
    size: 2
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
  - {at: 13s, do: scale, workload: web, replicas: 4}
  - {at: 27s, do: stale-watch, client: autoscaler, resource: pods, for: 1m50s}
observed:
  series: {nodeGroups.a.target: [[0s, 2], [23.3s, 4]], nodeGroups.a.readyNodes: [[0s, 2], [59.3s, 4]]}
