# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T15:57:00.992199Z.
version: 1
name: asg-node-writes-rejected-1.36
description: The autoscaler cannot taint nodes for the first 80 s of a scale-down.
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
    size: 4
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - {name: web, replicas: 4, requests: {cpu: 1500m, memory: 256Mi}, startTime: 1s}
events:
  - {at: 3s, do: scale, workload: web, replicas: 2}
  - {at: 5s, do: api-fault, client: autoscaler, mode: reject, resource: nodes, verb: write, for: 1m18s}
observed:
  series:
    nodeGroups.a.target: [[0s, 4], [1m36.3s, 3], [1m36.4s, 2]]
    nodeGroups.a.readyNodes: [[0s, 4], [1m48.4s, 2]]
