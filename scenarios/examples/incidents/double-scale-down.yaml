# https://github.com/gardener/autoscaler/issues/342
#
# Three new machines fail to launch because the cloud has no capacity. The autoscaler asks to delete them, and
# lowers the target from 6 to 3. MCM is late, because it is working through its other groups at 20 requests a
# second. So in the next loop the three machines are still there, and the autoscaler lowers the target for
# them again, from 3 to 0. When MCM catches up, it deletes the three busy machines too.
#
# The public report has MCM's log but not the autoscaler's, so this trigger is inferred. It fits that log
# best, and the real controllers behave this way in the recording 2024-create-errors-throttled.
version: 1
name: double-scale-down
description: MCM is throttled, so the autoscaler lowers the target twice for the same machines. The target goes 6, 3, 0.
duration: 4m
defaults: gardener

autoscaler: {version: 1.30.1, firstLoop: 10s}
mcm: {version: 0.55.1}

nodeGroups:
  - name: z3
    min: 1
    max: 10
    size: 3
    node: {cpu: 2, memory: 8Gi}
    createTime: 12s
    bootTime: 60s
    deleteTime: 20s
  # The other MachineDeployments that this MCM manages. After a restart it makes two requests for each.
  - {name: other, copies: 370, autoscaled: false, max: 0}

workloads:
  - {name: web, replicas: 3, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 1s, do: cloud-fault, nodeGroup: z3, mode: out-of-capacity}
  - {at: 15s, do: scale, workload: web, replicas: 6}
  - {at: 38.5s, do: restart, component: mcm, for: 0s}

cases:
  - name: the bug
    policy: naive
    seeds: 10
    expect:
      violations: [double-scale-down, wrong-node-removed, below-min-size]
      values: {nodeGroups.z3.target: [6, 3, 0]}
      final: {workloads.web.readyPods: 0}
  - name: a cooldown does not help
    policy: cooldown-on-start
    seeds: 10
    set: {autoscaler.flags.scale-down-delay-after-delete: 10m}
    expect:
      violations: [double-scale-down, wrong-node-removed, below-min-size]
  - name: intent-ledger stops at 3
    policy: intent-ledger
    seeds: 10
    expect: &stops-at-3
      values: {nodeGroups.z3.target: [6, 3]}
      final: {nodeGroups.z3.target: 3}
      always: {workloads.web.readyPods: ">= 3"}
      metrics: {evictions: "== 0"}
  - name: Gardener's fix stops at 3
    seeds: 10
    set: {autoscaler.version: 1.30.2, mcm.version: 0.56.1}
    expect: *stops-at-3
  - name: an MCM that is not throttled stops at 3
    policy: naive
    seeds: 10
    set: {mcm.flags.kube-api-qps: 500}
    expect: *stops-at-3
  - name: a minimum of 3 stops at 3
    policy: naive
    seeds: 10
    set: {nodeGroups.z3.min: 3}
    expect: *stops-at-3
