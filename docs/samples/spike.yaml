# Load triples and falls again. The HPA's timers are shortened, so that a real run takes half a minute.
duration: 30s
hpa:
  version: 1.34.3
  firstSync: 2s
  flags: {horizontal-pod-autoscaler-sync-period: 5s, horizontal-pod-autoscaler-downscale-stabilization: 4s}
workloads:
  - name: web
    replicas: 2
    requests: {cpu: 200m}
    startTime: 1s
    hpa:
      maxReplicas: 10
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]
    load: {cpu: [[0s, 200m], [4s, 600m], [15s, 300m]]}
