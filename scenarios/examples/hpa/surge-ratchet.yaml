# https://github.com/kubernetes/kubernetes/issues/72775. No recording backs this scenario.
#
# Before 1.16 the HPA took the pods that exist, surge included, for the current count. With the load on
# target it recommends that count, 25. When the surge pods have gone, the window still holds 25, so it scales
# up. The report climbs several such steps in one rollout; under a flat total load the model climbs one.
version: 1
name: surge-ratchet
description: During a rollout under flat load, surge pods make the HPA scale up.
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
  - name: the fault
    seeds: 5
    expect:
      values: {workloads.web.replicas: [20, 25]}
  - name: release 1.16 reads the count from the spec
    seeds: 5
    set: {hpa.version: 1.16.0}
    expect:
      always: {workloads.web.replicas: "<= 20"}
