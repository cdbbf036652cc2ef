# https://github.com/gardener/machine-controller-manager/issues/1085
# The recording 2025-down-then-up shows this on MCM 0.56.1. There is none of the later release used here.
#
# The target goes 6, 5, 6 before MCM reads it. MCM sees no change and deletes nothing, so the cordoned machine
# stays. You pay for six nodes and can use five, and the autoscaler waits for a node that never comes.
version: 1
name: down-then-up
description: A scale-down and a scale-up cancel out before MCM sees them, so a cordoned node stays forever.
duration: 40m

autoscaler:
  version: 1.30.2
  firstLoop: 10s
  flags: {scale-down-unneeded-time: 30s, scale-down-delay-after-add: 30s}
mcm: {version: 0.56.1}

nodeGroups:
  - {name: workers, min: 1, max: 10, size: 6, node: {cpu: 2, memory: 8Gi}}

workloads:
  - {name: web, replicas: 6, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 15s, do: scale, workload: web, replicas: 5}
  - {at: 35s, do: hang, component: mcm, for: 80s}
  - {at: 85s, do: scale, workload: web, replicas: 6}

cases:
  - name: the problem
    seeds: 5
    expect:
      violations: [stranded-node, pending-too-long]
      final: {nodeGroups.workers.target: 6, workloads.web.readyPods: 5}
  - name: MCM 0.61.3 removes the machine and replaces it
    seeds: 5
    set: {mcm.version: 0.61.3}
    expect: &replaced
      final: {workloads.web.readyPods: 6}
      metrics: {machinesDeleted: ">= 1"}
  - name: intent-ledger removes the machine and replaces it
    policy: intent-ledger
    seeds: 5
    expect: *replaced
