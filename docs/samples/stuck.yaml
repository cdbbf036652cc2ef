# A node that a PodDisruptionBudget keeps from being drained, and pods that wait for a group without capacity.
name: stuck
duration: 40m
nodeGroups:
  - {name: general, min: 1, max: 3, size: 3, node: {cpu: 4, memory: 16Gi, labels: {pool: general}}}
  - {name: batch, max: 5, node: {cpu: 8, memory: 32Gi, labels: {pool: batch}}}
workloads:
  - name: etcd
    replicas: 3
    requests: {cpu: 500m, memory: 1Gi}
    nodeSelector: {pool: general}
    pdb: {minAvailable: 3}
  - {name: trainer, replicas: 0, requests: {cpu: 6, memory: 8Gi}, nodeSelector: {pool: batch}}
events:
  - {at: 0s, do: cloud-fault, nodeGroup: batch, mode: out-of-capacity, for: 4m}
  - {at: 1m, do: scale, workload: trainer, replicas: 2}
  - {at: 12m, do: update, workload: etcd, pdb: {minAvailable: 2}}
