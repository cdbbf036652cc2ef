# Recorded on Cluster Autoscaler 1.36.1 and Kubernetes 1.34.3. Time 0 was 2027-01-02T19:06:25.56937Z.
version: 1
name: asg-swaps-at-maximum-1.36
description: "Large pods wait while their group is at its maximum. The autoscaler drains one node after another, and adds one each time."
duration: 2m40s
autoscaler:
  version: 1.36.1
  flags: {scale-down-unneeded-time: 15s, scale-down-delay-after-add: 25s}
  firstLoop: 0s
nodeGroups:
  - name: a
    provider: aws-asg
    min: 1
    max: 4
    size: 4
    node: {cpu: 2, memory: 8Gi}
    bootTime: 13s
    deleteTime: 3s
workloads:
  - {name: small, replicas: 4, requests: {cpu: 400m, memory: 1Gi}, startTime: 1s}
  - {name: large, replicas: 0, requests: {cpu: 1800m, memory: 1Gi}, startTime: 1s}
events:
  - {at: 3s, do: scale, workload: large, replicas: 3}
observed:
  series:
    nodeGroups.a.target:
      - [0s, 4]
      - [33.4s, 3]
      - [33.6s, 4]
      - [1m14.1s, 3]
      - [1m14.2s, 4]
      - [1m54.7s, 3]
      - [1m54.8s, 4]
    nodeGroups.a.readyNodes:
      - [0s, 4]
      - [36.5s, 3]
      - [53.6s, 4]
      - [1m17.1s, 3]
      - [1m34.2s, 4]
      - [1m57.7s, 3]
      - [2m14.8s, 4]
