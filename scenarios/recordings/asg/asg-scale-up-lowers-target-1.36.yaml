# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T18:47:22.266139Z.
version: 1
name: asg-scale-up-lowers-target-1.36
description: "An operator raises the desired capacity from 1 to 5. Before the autoscaler reads the group again, it adds one node."
duration: 1m30s
autoscaler: {version: 1.36.1, firstLoop: 0s}
nodeGroups:
  - name: a
    provider: aws-asg
    min: 1
    max: 6
    node: {cpu: 2, memory: 8Gi}
    bootTime: 33s
    deleteTime: 12s
    asg: {terminationPolicy: OldestInstance}
workloads:
  - {name: web, requests: {cpu: 1500m, memory: 1Gi}, startTime: 1s}
events:
  - {at: 13s, do: resize, nodeGroup: a, size: 5}
  - {at: 17s, do: scale, workload: web, replicas: 2}
observed:
  tolerance: 18s
  series:
    nodeGroups.a.target: [[0s, 1], [13s, 5], [27.2s, 2]]
    nodeGroups.a.readyNodes: [[0s, 1], [39.2s, 0], [53s, 2]]
