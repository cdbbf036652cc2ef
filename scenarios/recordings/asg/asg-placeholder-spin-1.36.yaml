# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T19:03:27.697502Z.
version: 1
name: asg-placeholder-spin-1.36
description: The autoscaler restarts after a launch has failed. It then raises and lowers the target without a pause.
duration: 1m
autoscaler: {version: 1.36.1, firstLoop: 0s}
nodeGroups:
  - {name: a, provider: aws-asg, min: 1, max: 3, node: {cpu: 2, memory: 8Gi}, bootTime: 33s, deleteTime: 12s}
workloads:
  - {name: web, requests: {cpu: 1500m, memory: 1Gi}, startTime: 1s}
events:
  - {at: 1s, do: cloud-fault, nodeGroup: a, mode: out-of-capacity}
  - {at: 3s, do: scale, workload: web, replicas: 2}
  - {at: 20s, do: restart, component: autoscaler, for: 3s}
observed:
  tolerance: 12s
  series:
    nodeGroups.a.target:
      - [0s, 1]
      - [13.2s, 2]
      - [35.7s, 1]
      - [35.8s, 2]
      - [35.9s, 1]
      - [36s, 2]
      - [36.3s, 1]
      - [36.4s, 2]
      - [37.3s, 1]
      - [37.4s, 2]
      - [40.5s, 1]
      - [40.6s, 2]
      - [44s, 1]
      - [44.1s, 2]
      - [46.1s, 1]
      - [46.2s, 2]
      - [46.9s, 1]
      - [47s, 2]
      - [51.6s, 1]
      - [51.7s, 2]
      - [52.5s, 1]
      - [52.6s, 2]
      - [54.9s, 1]
      - [55s, 2]
      - [56.4s, 1]
      - [56.5s, 2]
      - [57.7s, 1]
      - [57.8s, 2]
      - [58.9s, 1]
      - [59s, 2]
    nodeGroups.a.readyNodes: [[0s, 1]]
