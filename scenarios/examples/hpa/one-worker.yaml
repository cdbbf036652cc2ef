# https://github.com/kubernetes/kubernetes/issues/96242
# There is no recording of this scenario.
#
# One worker syncs all HPAs in turn, and waits for the metrics API each time. The public report has 1,000 HPAs
# and a latency of 100 ms. This scenario has 100 HPAs and 1 s, so one pass takes the same time: nearly two
# minutes.
version: 1
name: one-worker
description: With one worker and a slow metrics API, each HPA syncs every two minutes, not every 15 s.
duration: 10m

hpa: {version: 1.25.0, metricsLatency: 1s}

workloads:
  - name: web
    copies: 100
    replicas: 1
    requests: {cpu: 500m, memory: 128Mi}
    hpa:
      maxReplicas: 4
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]
    load:
      cpu: [[0s, 250m], [5m, 750m]]

cases:
  - name: the problem
    expect:
      metrics: {overloadSeconds: "> 80m"}   # summed over the workloads
  - name: release 1.26 can use more workers
    set: {hpa.version: 1.26.0, hpa.flags.concurrent-horizontal-pod-autoscaler-syncs: 20}
    expect:
      metrics: {overloadSeconds: "< 25m"}
