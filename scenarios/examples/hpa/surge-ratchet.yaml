# https://github.com/kubernetes/kubernetes/issues/72775
# There is no recording of this scenario.
#
# Before 1.16 the HPA used the number of existing pods, including surge pods, as the current replicas. The
# load is on target, so it recommends that number, 25. When the surge pods are gone, the stabilization window
# still holds 25, so the HPA scales up.
#
# In the public report this happens several times in one rollout. With a constant total load, it happens once
# in the model.
version: 1
name: surge-ratchet
description: During a rollout with constant load, surge pods make the HPA scale up.
duration: 10m

hpa: {version: 1.13.0}

workloads:
  - name: web
    replicas: 20
    requests: {cpu: 500m, memory: 256Mi}
    readyTime: 60s
    hpa:
      minReplicas: 1
      maxReplicas: 100
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
    load:
      cpu: [[0s, 8]]

events:
  - {at: 1m, do: rollout, workload: web, maxSurge: 25%, maxUnavailable: 0}

cases:
  - name: the problem
    seeds: 5
    expect:
      values: {workloads.web.replicas: [20, 25]}
  - name: release 1.16 reads the replicas from the spec
    seeds: 5
    set: {hpa.version: 1.16.0}
    expect:
      always: {workloads.web.replicas: "<= 20"}
