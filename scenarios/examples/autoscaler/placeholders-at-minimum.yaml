# https://github.com/kubernetes/autoscaler/issues/9043
# There is no recording of this release or these sizes; asg-at-minimum-1.30 shows the same mechanism.
#
# When a group cannot get capacity, the autoscaler deletes its placeholders, but not below the group's
# minimum. So some stay. After max-node-provision-time the autoscaler tries to correct the group's size. That
# fails and aborts every loop, so no group scales.
version: 1
name: placeholders-at-minimum
description: Placeholders cannot be deleted below a group's minimum, so every autoscaler loop aborts.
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
  - name: the problem
    seeds: 5
    expect:
      violations: [autoscaler-stuck]
      final: {workloads.web.pendingPods: 1}
  - name: a minimum that the group can reach avoids it
    seeds: 5
    set: {nodeGroups.gpu.min: 1}
    expect:
      final: {nodeGroups.gpu.target: 1, workloads.web.readyPods: 2}
