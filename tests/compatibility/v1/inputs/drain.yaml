version: 1
description: Healthy, until a fault strikes the removal of its empty node.
duration: 2m
start: 2024-12-14T21:39:00Z
autoscaler: {version: 1.30.1, flags: {scale-down-unneeded-time: 30s, scale-down-delay-after-add: 0s}}
mcm: {version: 0.55.1}
nodeGroups: [{name: a, max: 4, size: 3, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, replicas: 2, requests: {cpu: 1500m}}]
cases: [{name: expects too much, expect: {violations: [flapping]}}]
