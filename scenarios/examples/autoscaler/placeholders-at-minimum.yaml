# https://github.com/kubernetes/autoscaler/issues/9043. No recording backs this release or these sizes;
# asg-at-minimum-1.30 shows the mechanism.
#
# A group that cannot get capacity gives back its placeholders, but not below its minimum. They stay, and
# after the provision time the repair of its size fails in every loop, for all groups.
version: 1
name: placeholders-at-minimum
description: Placeholders that the minimum protects stall the autoscaler for every group.
duration: 30m

autoscaler: {version: 1.33.4}

nodeGroups:
  - {name: gpu, provider: aws-asg, min: 4, max: 40, size: 4, node: {cpu: 8, memory: 32Gi, labels: {pool: gpu}}}
  - {name: general, provider: aws-asg, min: 1, max: 6, node: {cpu: 2, memory: 8Gi, labels: {pool: general}}}

workloads:
  - {name: train, replicas: 1, requests: {cpu: 6, memory: 8Gi}, nodeSelector: {pool: gpu}}
  - {name: web, replicas: 1, requests: {cpu: 1500m, memory: 1Gi}, nodeSelector: {pool: general}}

events:
  - {at: 0s, do: cloud-fault, nodeGroup: gpu, mode: out-of-capacity}
  - {at: 30s, do: lose-node, nodeGroup: gpu, count: 3}
  - {at: 20m, do: scale, workload: web, replicas: 2}

cases:
  - name: the fault
    seeds: 5
    expect:
      violations: [autoscaler-stuck]
      final: {workloads.web.pendingPods: 1}
  - name: a minimum that the group can meet
    seeds: 5
    set: {nodeGroups.gpu.min: 1}
    expect:
      final: {nodeGroups.gpu.target: 1, workloads.web.readyPods: 2}
