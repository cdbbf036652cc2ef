# https://github.com/gardener/autoscaler/issues/342
#
# Three new machines fail for lack of capacity, and the autoscaler gives them back: 6 to 3. MCM is busy
# working through its other groups at 20 requests a second, so one loop later the three machines still look
# alive. The autoscaler counts them again: 3 to 0. When MCM gets there, the three busy machines die too.
#
# The report has MCM's log but not the autoscaler's, so this trigger is inferred. It is the route that fits
# that log best, and the real programs take it in the recording 2024-create-errors-throttled.
version: 1
name: double-scale-down
description: A throttled MCM is late, so the autoscaler counts three machines twice. Target 6, 3, 0.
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
  # The other MachineDeployments that this MCM serves. After a restart, each costs it two requests.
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
  - name: the ledger stops at 3
    policy: intent-ledger
    seeds: 10
    expect: &stops-at-3
      values: {nodeGroups.z3.target: [6, 3]}
      final: {nodeGroups.z3.target: 3}
      always: {workloads.web.readyPods: ">= 3"}
      metrics: {evictions: "== 0"}
  - name: so does Gardener's fix
    seeds: 10
    set: {autoscaler.version: 1.30.2, mcm.version: 0.56.1}
    expect: *stops-at-3
  - name: so does a prompt MCM
    policy: naive
    seeds: 10
    set: {mcm.flags.kube-api-qps: 500}
    expect: *stops-at-3
  - name: so does a minimum of 3
    policy: naive
    seeds: 10
    set: {nodeGroups.z3.min: 3}
    expect: *stops-at-3
