# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T15:57:10.156209Z.
version: 1
name: asg-one-per-node-1.36
description: Small pods with anti-affinity each need a node of their own.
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
    size: 2
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - name: web
    replicas: 2
    requests: {cpu: 100m, memory: 256Mi}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]
    startTime: 1s
events:
  - {at: 13s, do: scale, workload: web, replicas: 5}
  - {at: 1m53s, do: scale, workload: web, replicas: 3}
observed:
  series:
    nodeGroups.a.target: [[0s, 2], [23.4s, 5], [2m49.8s, 3]]
    nodeGroups.a.readyNodes: [[0s, 2], [59.4s, 5], [3m1.8s, 3]]
