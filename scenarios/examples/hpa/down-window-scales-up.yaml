# https://github.com/kubernetes/kubernetes/issues/96671. No recording backs this scenario.
#
# Once the spike is over the recommendation is below the count, so the highest of the scale-down window
# holds. That is the spike's, and above the count, so the HPA goes on scaling up.
version: 1
name: down-window-scales-up
description: The scale-down window keeps raising the count after a short spike has gone.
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
  - name: the fault
    expect:
      values: {workloads.web.replicas: [2, 3, 4, 5, 2]}
  - name: release 1.21 keeps the count between both windows
    set: {hpa.version: 1.21.0}
    expect:
      values: {workloads.web.replicas: [2, 3, 2]}
      always: {workloads.web.replicas: "<= 3"}
