# The load rises, so the HPA adds replicas and the autoscaler adds nodes. The preferred group has no capacity,
# so the new pods wait. Meanwhile the Ready pods are overloaded, which makes the HPA react again. There is no
# recording of this scenario.
version: 1
name: all-together
description: The HPA, the autoscaler, MCM and an ASG together, during a load spike and a capacity shortage.
duration: 1h30m

autoscaler:
  flags: {expander: priority, scale-down-unneeded-time: 5m}

nodeGroups:
  - name: spot
    provider: aws-asg
    min: 1
    max: 8
    size: 2
    priority: 20
    node: {cpu: 4, memory: 16Gi}
    bootTime: {min: 60s, max: 90s}
    pricePerHour: 0.07
  - name: on-demand
    provider: mcm
    min: 1
    max: 8
    priority: 10
    node: {cpu: 4, memory: 16Gi}
    bootTime: {min: 90s, max: 2m}
    pricePerHour: 0.19

workloads:
  - {name: agent, kind: DaemonSet, requests: {cpu: 100m, memory: 128Mi}}
  - name: shop
    replicas: 8
    requests: {cpu: 900m, memory: 1Gi}
    readyTime: 20s
    pdb: {maxUnavailable: 25%}
    hpa:
      minReplicas: 4
      maxReplicas: 40
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
    load:
      cpu: [[0s, 5], [10m, 16], [40m, 4]]

events:
  - {at: 5m, do: cloud-fault, nodeGroup: spot, mode: out-of-capacity, for: 20m}

cases:
  - name: the second group handles the spike
    seeds: 5
    expect:
      values: {nodeGroups.on-demand.readyNodes: [1, 4]}
      final: {workloads.shop.replicas: "<= 8", workloads.shop.pendingPods: 0}
      metrics: {overloadSeconds: "> 2m45s"}
  - name: without the shortage the overload is shorter
    seeds: 5
    set: {events: []}
    expect:
      always: {nodeGroups.on-demand.target: 1}
      metrics: {overloadSeconds: "< 2m30s"}
