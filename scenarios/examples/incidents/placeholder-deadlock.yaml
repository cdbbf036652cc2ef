# https://github.com/kubernetes/autoscaler/issues/6128 and https://github.com/kubernetes/autoscaler/pull/6817
#
# Two ordered instances never come. Release 1.28.0 stopped counting instances without a status as
# unregistered, so nothing removes them. After 15 minutes the autoscaler tries to lower the target instead,
# which the AWS provider refuses because it counts its own placeholders as nodes. That error ends every loop,
# so the healthy group stops scaling too. The recording asg-silent-shortage-1.28 shows the same.
version: 1
name: placeholder-deadlock
description: A refused decrease ends every loop, and a healthy second group stops scaling too.
duration: 30m

autoscaler: {version: 1.28.5}

nodeGroups:
  - {name: a, provider: aws-asg, min: 0, max: 6, size: 2, node: {cpu: 2, memory: 8Gi, labels: {pool: a}}}
  - {name: b, provider: aws-asg, min: 1, max: 6, size: 1, node: {cpu: 2, memory: 8Gi, labels: {pool: b}}}

workloads:
  - {name: web, replicas: 2, requests: {cpu: 1500m, memory: 1Gi}, nodeSelector: {pool: a}}
  - {name: api, replicas: 1, requests: {cpu: 1500m, memory: 1Gi}, nodeSelector: {pool: b}}

events:
  - {at: 5s, do: cloud-fault, nodeGroup: a, mode: silent-shortage}
  - {at: 15s, do: scale, workload: web, replicas: 4}
  - {at: 20m, do: scale, workload: api, replicas: 2}

cases:
  - name: the bug
    policy: naive
    seeds: 5
    expect: &stuck
      violations: [autoscaler-stuck]
      final: {nodeGroups.a.target: 4, nodeGroups.a.readyNodes: 2, nodeGroups.b.target: 1}
  - name: upstream's cure removes the placeholders
    policy: count-unregistered
    seeds: 5
    expect: &cured
      values: {nodeGroups.a.target: [2, 4, 2]}
      final: {workloads.api.readyPods: 2}
  - name: so does release 1.28.6
    seeds: 5
    set: {autoscaler.version: 1.28.6}
    expect: *cured
  - name: skip-placeholders fails, since these placeholders carry no error
    policy: skip-placeholders
    seeds: 5
    expect: *stuck
  - name: a shortage that says so is cleared within a minute
    policy: naive
    seeds: 5
    set: {events.0.mode: out-of-capacity}
    expect: *cured

  # The group sits at the autoscaler's minimum, which is above the ASG's own, and two replacements fail.
  - name: at the minimum, upstream's cure is stuck too
    policy: count-unregistered
    seeds: 5
    set: &at-minimum
      nodeGroups.a.min: 4
      nodeGroups.a.size: 4
      nodeGroups.a.asg.min: 0
      events.0.mode: out-of-capacity
      events.1: {at: 15s, do: lose-node, nodeGroup: a, count: 2}
    expect: *stuck
  - name: and skip-placeholders frees it, by going below the minimum
    policy: skip-placeholders
    seeds: 5
    set: *at-minimum
    expect:
      violations: [below-min-size]
      final: {nodeGroups.a.target: 2, workloads.api.readyPods: 2}
