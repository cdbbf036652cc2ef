# To the autoscaler, a group over several zones is in one.
duration: 25m
nodeGroups:
  - {name: base, provider: aws-asg, min: 1, max: 1, node: {cpu: 500m, memory: 1Gi}}
  - {name: apps, provider: aws-asg, zones: [a, b], max: 6, node: {cpu: 2, memory: 8Gi}}
workloads:
  - {name: db, replicas: [[0s, 0], [1m, 1]], requests: {cpu: 1500m}, nodeSelector: {topology.kubernetes.io/zone: b}}
cases:
  - name: an empty ASG is in its first zone
    seeds: 5
    expect: {always: {nodeGroups.apps.target: 0}, final: {workloads.db.pendingPods: 1}}
  - name: an empty scale set is in another zone from loop to loop
    set: {nodeGroups.apps.cloud: azure}
    seeds: 5
    expect: {metrics: {machinesCreated: ">= 1"}}
  - name: any node may be the one that is copied
    set: {nodeGroups.apps.min: 2, workloads.db.replicas: [[0s, 1], [1m, 2]]}
    seeds: 10
    expect: {metrics: {machinesCreated: ">= 1"}}
  - name: a copy from the wrong zone is no excuse, even after the provider's template was one
    set:
      duration: 40m
      events:
        - {at: 2m, do: cloud-fault, mode: out-of-capacity, zone: b, for: 1m}
        - {at: 2m10s, do: resize, nodeGroup: apps, size: 1}
    seeds: 5
    expect: {violations: [pending-too-long], final: {nodeGroups.apps.target: 0, workloads.db.pendingPods: 1}}
