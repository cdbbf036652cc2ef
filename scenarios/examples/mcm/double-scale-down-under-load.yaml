# https://github.com/gardener/autoscaler/issues/342
#
# The incident of `double-scale-down`, with no restart and no API fault. Other clients overload the API server
# that holds MCM's objects, so each request waits some seconds in a queue. Three new machines fail to launch,
# and the autoscaler lowers the target from 6 to 3. MCM needs several requests in a row to delete them. In the
# autoscaler's next loop they are still there, so it lowers the target for them again, from 3 to 0.
#
# The report blames API server timeouts and throttling, but gives no figures for the load. These are made up.
version: 1
name: double-scale-down-under-load
description: A busy API server slows MCM, so the autoscaler lowers the target twice for the same machines.
duration: 5m
defaults: gardener

autoscaler: {version: 1.30.1, firstLoop: 10s}
mcm: {version: 0.55.1}

# The level has 368 seats, and for two minutes these clients need 390.
api:
  load:
    - {priorityLevel: workload-low, requestsPerSecond: [[0s, 780], [2m, 400]], seatTime: 500ms, clients: 500}

nodeGroups:
  - name: z3
    min: 1
    max: 10
    size: 3
    node: {cpu: 2, memory: 8Gi}
    createTime: 12s
    bootTime: 60s
    deleteTime: 20s

workloads:
  - {name: web, replicas: 3, requests: {cpu: 1500m, memory: 1Gi}}

events:
  - {at: 1s, do: cloud-fault, nodeGroup: z3, mode: out-of-capacity}
  - {at: 15s, do: scale, workload: web, replicas: 6}

cases:
  - name: the bug
    policy: naive
    seeds: 10
    expect:
      violations: [double-scale-down, wrong-node-removed, below-min-size]
      values: {nodeGroups.z3.target: [3, 6, 3, 0]}
      final: {workloads.web.readyPods: 0}
  - name: intent-ledger stops at 3
    policy: intent-ledger
    seeds: 10
    expect: &stops-at-3
      values: {nodeGroups.z3.target: [3, 6, 3]}
      always: {workloads.web.readyPods: ">= 3"}
  - name: Gardener's fix stops at 3
    seeds: 10
    set: {autoscaler.version: 1.30.2, mcm.version: 0.56.1}
    expect: *stops-at-3
  - name: a server with more seats stops at 3
    policy: naive
    seeds: 10
    set: {api.maxRequestsInflight: 800}
    expect: *stops-at-3
  - name: the same load from one client stops at 3
    policy: naive
    seeds: 10
    set: {api.load.0.clients: 1}
    expect: *stops-at-3
  - name: a higher client rate limit does not help
    policy: naive
    seeds: 10
    set: {mcm.flags.kube-api-qps: 500}
    expect:
      violations: [double-scale-down, wrong-node-removed, below-min-size]
