# What the autoscaler is told of an empty group decides whether it grows, whatever the nodes are like.
duration: 40m
autoscaler: {version: 1.30.7}
nodeGroups:
  - {name: base, provider: aws-asg, min: 1, max: 1, node: {cpu: 500m, memory: 1Gi}}
  - name: jobs
    provider: aws-asg
    zone: eu-west-1a
    max: 5
    node: {cpu: 1930m, memory: 7Gi, ephemeral-storage: 70Gi, labels: {use: jobs}}
workloads:
  - {name: job, replicas: [[0s, 0], [1m, 1]], requests: {cpu: 1}, nodeSelector: {use: jobs}}
cases:
  - name: by default the template is like the nodes
    expect: {final: {nodeGroups.jobs.target: 1, workloads.job.pendingPods: 0}}
  - name: a label that it lacks keeps the group empty
    set: {nodeGroups.jobs.template: {labels: {}}}
    expect: &empty {always: {nodeGroups.jobs.target: 0}, final: {workloads.job.pendingPods: 1}}
  - name: EKS tells the labels of a managed group
    set: {nodeGroups.jobs.template: {labels: {}}, nodeGroups.jobs.managed: true}
    expect: &grows {final: {nodeGroups.jobs.target: 1, workloads.job.pendingPods: 0}}
  - name: but not to 1.23
    set: {nodeGroups.jobs.template: {labels: {}}, nodeGroups.jobs.managed: true, autoscaler.version: 1.23.0}
    expect: *empty
  - name: a template without a disk takes no pod that needs one
    set: {nodeGroups.jobs.template: {ephemeral-storage: 0}, workloads.job.requests.ephemeral-storage: 1Gi}
    expect: *empty
  - name: the CSI driver's zone label is unknown to 1.28.0
    set: {workloads.job.nodeSelector: &csi {topology.ebs.csi.aws.com/zone: eu-west-1a}, autoscaler.version: 1.28.0}
    expect: *empty
  - name: and known to 1.28.1
    set: {workloads.job.nodeSelector: *csi, autoscaler.version: 1.28.1}
    expect: *grows
  - name: a taint that it lacks brings nodes that the pod cannot use, until one is copied
    set: {nodeGroups.jobs.node.taints: ["gpu:NoSchedule"], nodeGroups.jobs.template: {taints: []}}
    expect:
      metrics: {machinesCreated: ">= 1"}
      final: {nodeGroups.jobs.target: 0, workloads.job.pendingPods: 1}
  - name: the copy of a node outlives the node
    set:
      nodeGroups.jobs.template: {labels: {}}
      nodeGroups.jobs.size: 1
      workloads.job.replicas: [[0s, 0], [30m, 1]]
    expect: {values: {nodeGroups.jobs.target: [1, 0, 1]}, final: {workloads.job.pendingPods: 0}}
  - name: but not a restart
    set:
      nodeGroups.jobs.template: {labels: {}}
      nodeGroups.jobs.size: 1
      workloads.job.replicas: 0
      events: [{at: 25m, do: restart, component: autoscaler}, {at: 30m, do: scale, workload: job, replicas: 1}]
    expect: {final: {nodeGroups.jobs.target: 0, workloads.job.pendingPods: 1}}
