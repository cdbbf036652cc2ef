# What a StatefulSet's volumes do to scaling. The outcomes are worked out from the scheduler's plugins.
duration: 1h
nodeGroups:
  - {name: a, zone: a, min: 1, max: 3, node: {cpu: 4, memory: 16Gi}}
  - {name: b, zone: b, min: 0, max: 3, size: 0, node: {cpu: 4, memory: 16Gi}}
workloads:
  - name: db
    kind: StatefulSet
    replicas: 1
    requests: {cpu: 1}
    volumeClaimTemplates: [{name: data, zones: [a, b]}]
events:
  - {at: 1m, do: scale, workload: db, replicas: 2}
  - {at: 10m, do: scale, workload: db, replicas: 1}
  - {at: 40m, do: scale, workload: db, replicas: 2}
cases:
  - name: an ordinal returns to the zone of its volume, which then keeps the node
    expect:
      final: {nodeGroups.a.target: 1, nodeGroups.b.target: 1, workloads.db.readyPods: 2}
      metrics: {machinesCreated: 2}
  - name: with its claim deleted, it goes where there is room
    set: {workloads.db.volumeClaimTemplates: [{name: data, zones: [a, b], whenScaled: Delete}]}
    expect:
      final: {nodeGroups.b.target: 0, workloads.db.readyPods: 2}
      metrics: {machinesCreated: 1}
  - name: no other zone grows for it, and its wait is no fault of the autoscaler
    set: {nodeGroups.b.max: 0, workloads.db.requests.cpu: 3}
    expect:
      always: {nodeGroups.a.target: 1}
      final: {workloads.db.pendingPods: 1}
  - name: an Immediate claim waits for a node, and the autoscaler adds none for it
    set:
      nodeGroups.a.min: 0
      nodeGroups.a.size: 0
      workloads.db.volumeClaimTemplates: [{name: data, volumeBindingMode: Immediate}]
    expect:
      always: {nodeGroups.a.target: 0, nodeGroups.b.target: 0}
      final: {workloads.db.pendingPods: 1}
