# https://github.com/kubernetes/autoscaler/issues/6128 and https://github.com/kubernetes/autoscaler/pull/6817
#
# The autoscaler requests two instances that never launch, and its AWS provider lists a placeholder for each.
# Since release 1.28.0, instances without a status do not count as unregistered, so nothing removes the
# placeholders. After 15 minutes the autoscaler calls DecreaseTargetSize instead. The provider refuses,
# because it counts its own placeholders as nodes. That error aborts every loop, so the healthy group stops
# scaling too.
#
# The recording asg-silent-shortage-1.28 shows the same.
version: 1
name: placeholder-deadlock
description: DecreaseTargetSize fails and aborts every autoscaler loop, so no node group scales.
duration: 30m

autoscaler: {version: 1.28.5}

nodeGroups:
  - {name: web-pool, provider: aws-asg, min: 0, max: 6, size: 2, node: {cpu: 2, memory: 8Gi, labels: {pool: web}}}
  - {name: api-pool, provider: aws-asg, min: 1, max: 6, size: 1, node: {cpu: 2, memory: 8Gi, labels: {pool: api}}}

workloads:
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 1Gi}, nodeSelector: {pool: web}}
  - {name: api, replicas: 1, requests: {cpu: 1500m, memory: 1Gi}, nodeSelector: {pool: api}}

events:
  - {at: 5s, do: cloud-fault, nodeGroup: web-pool, mode: silent-shortage}
  - {at: 15s, do: scale, workload: web, replicas: 4}
  - {at: 20m, do: scale, workload: api, replicas: 2}

cases:
  - name: the bug
    policy: naive
    seeds: 5
    expect: &stuck
      violations: [autoscaler-stuck]
      final: {nodeGroups.web-pool.target: 4, nodeGroups.web-pool.readyNodes: 2, nodeGroups.api-pool.target: 1}
  - name: upstream's fix removes the placeholders
    policy: count-unregistered
    seeds: 5
    expect: &fixed
      values: {nodeGroups.web-pool.target: [2, 4, 2]}
      final: {workloads.api.readyPods: 2}
  - name: release 1.28.6 removes the placeholders
    seeds: 5
    set: {autoscaler.version: 1.28.6}
    expect: *fixed
  - name: skip-placeholders does not help, since these placeholders have no error
    policy: skip-placeholders
    seeds: 5
    expect: *stuck
  - name: a shortage that reports an error is cleared within a minute
    policy: naive
    seeds: 5
    set: {events.0.mode: out-of-capacity}
    expect: *fixed

  # The group is at the autoscaler's minimum, which is above the ASG's own. Two nodes are lost, and their
  # replacements fail to launch.
  - name: at the minimum, upstream's fix is stuck too
    policy: count-unregistered
    seeds: 5
    set: &at-minimum
      nodeGroups.web-pool.min: 4
      nodeGroups.web-pool.size: 4
      nodeGroups.web-pool.asg.min: 0
      events.0.mode: out-of-capacity
      events.1: {at: 15s, do: lose-node, nodeGroup: web-pool, count: 2}
    expect: *stuck
  - name: at the minimum, skip-placeholders recovers by going below it
    policy: skip-placeholders
    seeds: 5
    set: *at-minimum
    expect:
      violations: [below-min-size]
      final: {nodeGroups.web-pool.target: 2, workloads.api.readyPods: 2}
