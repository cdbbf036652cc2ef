# https://github.com/gardener/autoscaler/issues/342, with the cause that the report proposes.
#
# The autoscaler ignores a node that it has tainted for deletion, but only for five minutes. If MCM has not
# removed the node by then, the autoscaler finds it unneeded again, and lowers the target again. The recording
# 2021-long-hang shows the same.
version: 1
name: long-hang
description: MCM hangs for over five minutes, so the autoscaler scales down twice for the same nodes.
duration: 10m

autoscaler:
  version: 1.19.0
  flags: {scale-down-unneeded-time: 30s, scale-down-delay-after-add: 30s, scale-down-delay-after-failure: 30s}
mcm: {version: 0.39.0}

nodeGroups:
  - {name: z3, min: 0, max: 10, size: 6, node: {cpu: 2, memory: 8Gi}, bootTime: 30s, deleteTime: 10s}

workloads:
  - {name: web, replicas: 6, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 15s, do: scale, workload: web, replicas: 3}
  - {at: 35s, do: hang, component: mcm, for: 400s}

cases:
  - name: the bug
    policy: naive
    seeds: 10
    expect:
      violations: [double-scale-down, wrong-node-removed]
      allow: [overprovisioning]
      values: {nodeGroups.z3.target: [6, 3, 0]}
  - name: intent-ledger stops at 3
    policy: intent-ledger
    seeds: 10
    expect: &stops-at-3
      always: {nodeGroups.z3.target: ">= 3", workloads.web.readyPods: ">= 3"}
      final: {nodeGroups.z3.readyNodes: 3}
  - name: a hang of under five minutes stops at 3
    policy: naive
    seeds: 10
    set: {events.1.for: 150s}
    expect: *stops-at-3
