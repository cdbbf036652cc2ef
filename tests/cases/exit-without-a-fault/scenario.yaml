# Load alone costs MCM its lease, again and again. That is no excuse for pods that wait.
duration: 90m
api: {load: [{priorityLevel: workload-low, requestsPerSecond: 20000}]}
nodeGroups: [{name: w, provider: mcm, min: 2, max: 10, size: 4, node: {cpu: 4, memory: 16Gi}}]
workloads: [{name: web, replicas: 12, requests: {cpu: 1, memory: 2Gi}}]
events: [{at: 5m, do: scale, workload: web, replicas: 30}]
cases:
  - {name: the pods wait too long, expect: {violations: [pending-too-long], allow: [autoscaler-stuck]}}
