duration: 90m
nodeGroups: [{name: w, provider: mcm, min: 2, max: 10, size: 4, node: {cpu: 4, memory: 16Gi}}]
workloads: [{name: web, replicas: 12, requests: {cpu: 1, memory: 2Gi}}]
events:
  - {at: 1m, do: update, workload: web, annotations: {cluster-autoscaler.kubernetes.io/pod-scale-up-delay: 50m}}
  - {at: 5m, do: scale, workload: web, replicas: 30}
cases:
  - name: pods that ask to wait do not wait too long
    expect: {metrics: {pendingP99: "> 50m"}, final: {workloads.web.pendingPods: 0}}
