version: 1
description: An HPA follows a peak over three balanced zones.
duration: 1h
autoscaler:
  version: 1.30.1
  flags: {scale-down-unneeded-time: 2m, scale-down-delay-after-add: 3m, balance-similar-node-groups: true}
mcm: {version: 0.55.1}
nodeGroups:
  - {name: z1, zone: eu-1a, min: 1, max: 4, node: &node {cpu: 2, memory: 8Gi}, bootTime: &boot {min: 60s, max: 2m}}
  - {name: z2, zone: eu-1b, min: 1, max: 4, node: *node, bootTime: *boot}
  - {name: z3, zone: eu-1c, min: 1, max: 4, node: *node, bootTime: *boot}
workloads:
  - name: shop
    replicas: 3
    requests: {cpu: 1200m, memory: 1Gi}
    hpa: {minReplicas: 3, maxReplicas: 10}
    load:
      cpu: [[0s, 2], [2m, 5], [5m, 8], [11m, 2]]
