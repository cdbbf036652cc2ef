# https://github.com/gardener/machine-controller-manager/issues/295
#
# Someone resizes the group from 3 nodes to 1. Two pods lose their nodes, so the autoscaler raises the target
# to 3. But the two terminating nodes are still registered. The autoscaler sees three nodes for a target of 3,
# and concludes that no new node is on its way. The pods are still pending, so it raises the target to 5.
#
# The recordings 2021-overprovisioning-max-5 and 2025-overprovisioning show the same.
version: 1
name: overprovisioning
description: Terminating nodes are counted as capacity, so the autoscaler scales up twice. The target goes 3, 1, 3, 5.
duration: 5m
defaults: gardener

# The two drains can start 5s apart. No loop falls between them, or the first step would be to 2.
autoscaler: {version: 1.30.1, firstLoop: 3s}
mcm: {version: 0.55.1}

nodeGroups:
  - name: workers
    min: 1
    max: 10
    size: 3
    node: {cpu: 2, memory: 8Gi}
    bootTime: 60s
    deleteTime: 60s

workloads:
  - {name: web, replicas: 3, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 25s, do: resize, nodeGroup: workers, size: 1}

cases:
  - name: the bug
    policy: naive
    seeds: 10
    expect: &scales-up-twice
      violations: [overprovisioning]
      values: {nodeGroups.workers.target: [3, 1, 3, 5]}
  - name: Gardener's own ledger does not help
    seeds: 10
    set: {autoscaler.version: 1.30.2, mcm.version: 0.56.1}
    expect: *scales-up-twice
  - name: intent-ledger stops at 3
    policy: intent-ledger
    seeds: 10
    expect: &stops-at-3
      values: {nodeGroups.workers.target: [3, 1, 3]}
      always: {nodeGroups.workers.target: "<= 3"}
      final: {workloads.web.readyPods: 3}
  # MCM 0.39 has no pauses between the stages of a deletion, so its nodes can be gone within one loop.
  - name: a fast deletion stops at 3
    policy: naive
    seeds: 10
    set: {mcm.version: 0.39.0, nodeGroups.workers.deleteTime: 2s}
    expect: *stops-at-3
