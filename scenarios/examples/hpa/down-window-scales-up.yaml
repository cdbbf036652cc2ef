# https://github.com/kubernetes/kubernetes/issues/96671
# There is no recording of this scenario.
#
# After the spike, the recommendation is below the current replicas, so the HPA uses the highest
# recommendation in the scale-down stabilization window. That one is from the spike and is above the current
# replicas, so the HPA keeps scaling up.
version: 1
name: down-window-scales-up
description: The scale-down stabilization window makes the HPA keep scaling up after a short spike.
duration: 12m

hpa: {version: 1.19.0, firstSync: 15s}

workloads:
  - name: web
    replicas: 2
    requests: {cpu: 500m, memory: 256Mi}
    hpa:
      minReplicas: 2
      maxReplicas: 10
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]
      behavior:
        scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 120}]}
    load:
      cpu: [[0s, 200m], [55s, 2], [85s, 200m]]

cases:
  - name: the problem
    expect:
      values: {workloads.web.replicas: [2, 3, 4, 5, 2]}
  - name: release 1.21 does not scale up after the spike
    set: {hpa.version: 1.21.0}
    expect:
      values: {workloads.web.replicas: [2, 3, 2]}
      always: {workloads.web.replicas: "<= 3"}
