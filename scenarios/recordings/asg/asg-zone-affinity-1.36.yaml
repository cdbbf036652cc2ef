# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-04T11:09:32.53297Z.
version: 1
name: asg-zone-affinity-1.36
description: "One workload must share a zone with a database, and another must keep out of the zones of the database and of a queue."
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
    zone: us-east-1a
    min: 1
    max: 5
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
  - name: b
    provider: aws-asg
    zone: us-east-1b
    min: 1
    max: 5
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
  - name: c
    provider: aws-asg
    zone: us-east-1c
    max: 5
    node: {cpu: 1930m, memory: 7Gi}
    createTime: 0s
    bootTime: 33s
    readyTime: 3s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance, deadNodeRemoval: after-delete-time}
workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}, startTime: 1s}
  - name: db
    requests: {cpu: 1200m, memory: 256Mi}
    labels: {app: db}
    nodeSelector: {topology.kubernetes.io/zone: us-east-1b}
    startTime: 1s
  - name: queue
    requests: {cpu: 1200m, memory: 256Mi}
    labels: {app: queue}
    nodeSelector: {topology.kubernetes.io/zone: us-east-1a}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: batch}}}
    startTime: 1s
  - name: cache
    replicas: 0
    requests: {cpu: 1200m, memory: 256Mi}
    labels: {app: cache}
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: db}}}
    startTime: 1s
  - name: batch
    replicas: 0
    requests: {cpu: 1200m, memory: 256Mi}
    labels: {app: batch}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: db}}}
    startTime: 1s
events:
  - {at: 14s, do: scale, workload: cache, replicas: 2}
  - {at: 37s, do: scale, workload: batch, replicas: 3}
  - {at: 2m24s, do: scale, workload: cache, replicas: 0}
  - {at: 2m24s, do: scale, workload: batch, replicas: 1}
observed:
  series:
    nodeGroups.a.target: [[0s, 1]]
    nodeGroups.a.readyNodes: [[0s, 1]]
    nodeGroups.b.target: [[0s, 1], [24.8s, 3], [3m17s, 2], [3m17.1s, 1]]
    nodeGroups.b.readyNodes: [[0s, 1], [1m0.9s, 2], [1m1s, 3], [3m29.1s, 1]]
    nodeGroups.c.target: [[0s, 0], [47.9s, 3], [3m17s, 1]]
    nodeGroups.c.readyNodes: [[0s, 0], [1m23.9s, 2], [1m24s, 3], [3m29s, 1]]
