description: A run in which each decision is asked.
duration: 8m
autoscaler:
  version: 1.28.5
  firstLoop: 5s
  flags:
    expander: least-waste
    max-node-provision-time: 2m
    scale-down-delay-after-add: 0s
    scale-down-unneeded-time: 30s
mcm: {version: 0.55.1}
hpa: {firstSync: 15s}
nodeGroups:
  - {name: z3, min: 1, max: 6, size: 4, node: {cpu: 2, memory: 8Gi, labels: {pool: mcm}}}
  - {name: spot, provider: aws-asg, max: 6, size: 1, node: {cpu: 2, memory: 8Gi, labels: {pool: aws}}}
  - {name: on-demand, provider: aws-asg, max: 6, node: {cpu: 4, memory: 8Gi, labels: {pool: aws}}}
workloads:
  - name: web
    replicas: 2
    requests: {cpu: 1500m, memory: 1Gi}
    nodeSelector: {pool: mcm}
    hpa:
      minReplicas: 2
      maxReplicas: 6
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]
    load: {cpu: [[0s, 0m]]}
  - {name: batch, replicas: 1, requests: {cpu: 1500m, memory: 1Gi}, nodeSelector: {pool: aws}}
events:
  - {at: 0s, do: cloud-fault, nodeGroup: spot, mode: silent-shortage}
  - {at: 1s, do: resize, nodeGroup: z3, size: 3}
  - {at: 3m, do: scale, workload: batch, replicas: 2}
