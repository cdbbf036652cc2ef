# Zonal volumes and anti-affinity, while a managed group over three zones replaces and loses nodes.
duration: 1h
nodeGroups:
  - {name: apps, provider: aws-asg, managed: true, zones: [a, b, c], min: 3, max: 9, size: 3, node: {cpu: 4, memory: 16Gi}}
workloads:
  - name: db
    kind: StatefulSet
    replicas: 3
    requests: {cpu: 1}
    pdb: {maxUnavailable: 1}
    volumeClaimTemplates: [{name: data, zones: [a, b, c]}]
    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]}}
  - {name: queue, kind: StatefulSet, replicas: 1, requests: {cpu: 1}, volumeClaimTemplates: [{name: data, zones: [a]}]}
events: [{at: 5m, do: lose-node, nodeGroup: apps}]
cases:
  - name: the detach from a dead node is forced six minutes after its pods are collected
    seeds: 5
    expect:
      final: &whole {nodeGroups.apps.readyNodes: 3, workloads.db.readyPods: 3, workloads.queue.readyPods: 1}
      metrics: {workloads.db.downSeconds: 0, workloads.queue.downSeconds: ">= 455"}
  - name: a notice leaves time to unmount, so the pod waits only for a new node
    seeds: 5
    set: {events: [{at: 5m, do: interrupt, nodeGroup: apps}]}
    expect: {final: *whole, metrics: {workloads.queue.downSeconds: "< 2m"}}
  - name: after an outage, AZRebalance brings a node back to the volumes
    seeds: 5
    set: {events: [{at: 5m, do: zone-outage, zone: a, for: 20m}]}
    expect:
      final: *whole
      metrics: {workloads.db.downSeconds: 0, workloads.queue.downSeconds: "> 21m"}
  - name: without it none comes, since the autoscaler copies nodes of the other zones
    seeds: 5
    set:
      events: [{at: 5m, do: zone-outage, zone: a, for: 20m}]
      nodeGroups.apps.asg: {suspendedProcesses: [AZRebalance]}
    expect:
      allow: [pending-too-long]
      always: {nodeGroups.apps.target: 3}
      final: {workloads.db.readyPods: 2, workloads.queue.readyPods: 0}
  - name: an upgrade adds nodes in every zone first, so each pod has one to move to
    seeds: 5
    set: {events: [{at: 5m, do: rollout, nodeGroup: apps}]}
    expect:
      always: {workloads.db.readyPods: ">= 2"}
      final: *whole
      metrics: {workloads.queue.downSeconds: "< 1m", pendingP99: "< 5s"}
