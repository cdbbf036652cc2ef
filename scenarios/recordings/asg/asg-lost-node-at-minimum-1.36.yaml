# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T19:04:42.292182Z.
version: 1
name: asg-lost-node-at-minimum-1.36
description: "A group at its minimum loses an instance, and AWS cannot replace it. Then a pod needs a node of another group."
duration: 4m
autoscaler: {version: 1.36.1, flags: {max-node-provision-time: 45s}, firstLoop: 0s}
nodeGroups:
  - {name: a, provider: aws-asg, min: 2, max: 2, node: {cpu: 2, memory: 8Gi}, bootTime: 20s, deleteTime: 5s}
  - {name: b, provider: aws-asg, max: 2, node: {cpu: 2, memory: 8Gi}, bootTime: 20s}
workloads:
  - {name: web, replicas: 0, requests: {cpu: 1500m, memory: 1Gi}, startTime: 1s}
events:
  - {at: 1s, do: cloud-fault, nodeGroup: a, mode: out-of-capacity}
  - {at: 3s, do: lose-node, nodeGroup: a}
  - {at: 2m23s, do: scale, workload: web, replicas: 2}
checks: {autoscaler-stuck: {after: 1m}}
observed:
  series:
    nodeGroups.a.target: [[0s, 2]]
    nodeGroups.a.readyNodes: [[0s, 2], [8s, 1]]
    nodeGroups.b.target: [[0s, 0]]
    nodeGroups.b.readyNodes: [[0s, 0]]
