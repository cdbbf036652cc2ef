# A value other than the default for every kind of field, spelled as the compact writer spells it.
version: 1
name: "every: field"
description: "Two lines,\nwith \"quotes\", é and \u001b."
duration: 2h30m
start: "2024-12-14T21:39:00.5Z"
seed: 18446744073709551615
policy: naive+intent-ledger
defaults: gardener
allowIgnored: [x]
autoscaler: {version: 1.30.1, flags: {expander: [priority, random], scale-down-unneeded-time: 10m}, removal: ledger, firstLoop: 0s}
mcm: {version: 0.55.1, flags: {kube-api-qps: 0.1}, machineControllerFlags: {machine-creation-timeout: 1m}}
hpa: {version: 1.20.0, flags: {horizontal-pod-autoscaler-tolerance: 0.05}, firstSync: 1s, metricsLatency: 1s}
scheduler: {profile: bin-packing}
api: {latency: 1ms, watchLag: {min: 1ms, max: 2s}}
nodeGroups:
  - name: "1.10"
    provider: aws-asg
    zone: z
    min: 2
    max: 9
    size: 0
    autoscaled: false
    machineType: own
    node:
      cpu: 1500m
      memory: 8Gi
      pods: 8
      labels: {"on": "true", empty: ""}
      taints: [{key: k, value: v, effect: NoExecute}]
      startupTaints: [{key: s}]
      nvidia.com/gpu: 1
    createTime: 1s
    bootTime: {min: 1m, max: 3m}
    readyTime: 1s
    startupTime: 1s
    deleteTime: 1s
    flags: {scale-down-unneeded-time: 30m, machine-creation-timeout: 20m}
    priority: 0
    pricePerHour: 0.096
    asg: {min: 0, terminationPolicy: NewestInstance, deadNodeRemoval: after-delete-time}
  - {name: b, max: 0, maxSurge: 10%, maxUnavailable: 1, minReadySeconds: 5}
workloads:
  - name: web
    namespace: shop
    kind: StatefulSet
    customController: true
    replicas: 0
    requests: {cpu: 100m}
    limits: {cpu: 1}
    nodeSelector: {pool: a}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: k, operator: Gt, values: ["3"]}]}]
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 5, preference: {matchExpressions: [{key: k, operator: Exists}]}}
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, podAffinityTerm: {topologyKey: topology.kubernetes.io/zone}}
    topologySpreadConstraints:
      - {topologyKey: topology.kubernetes.io/zone, maxSkew: 2, whenUnsatisfiable: ScheduleAnyway, minDomains: 3, nodeTaintsPolicy: Honor}
    tolerations: [{operator: Exists}, {key: k, value: v, effect: NoExecute, tolerationSeconds: 0}]
    priority: -5
    preemptionPolicy: Never
    podManagementPolicy: Parallel
    annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}
    pdb: {name: shared, minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow}
    hpa:
      minReplicas: 2
      maxReplicas: 8
      metrics:
        - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 200Mi}}}
        - {type: External, external: {metric: {name: q}, target: {type: Value, value: 100}}}
        - {type: Pods, pods: {metric: {name: q}, target: {type: AverageValue, averageValue: 1}}}
        - {type: Object, object: {metric: {name: q}, target: {type: Value, value: 500m}}}
      behavior: {scaleDown: {stabilizationWindowSeconds: 0, selectPolicy: Min, policies: [{type: Pods, value: 1, periodSeconds: 9}]}}
    localStorage: true
    startTime: 1s
    readyTime: 1s
    stopTime: 1s
    maxSurge: 1
    maxUnavailable: 0
    minReadySeconds: 3
    load:
      cpu: [[0s, 300m], [1m37s, 2]]
      memory: {perPod: 200Mi}
      capacity: {cpu: 500m}
      external: {q: [[0s, 50]]}
      unready: {memory: 1Mi}
      metricsWindow: 15s
  - {name: job, kind: Job, runTime: 1m}
  - name: parts
    requests: {cpu: 2}
    containers: {app: {requests: {cpu: 1}, limits: {cpu: 2}}, proxy: {}}
    podLevelRequests: true
    hpa:
      maxReplicas: 2
      metrics: [{type: ContainerResource, containerResource: {name: cpu, container: app, target: {type: Utilization, averageUtilization: 50}}}]
    load: {containers: {app: {cpu: [[0s, 1]], memory: {perPod: 1Mi}}}}
  - {name: bounds, hpa: {maxReplicas: 2, metrics: [{type: ContainerResource}], behavior: {}}}
events:
  - {at: 1s, do: scale, workload: web, replicas: 0, every: 1m}
  - {at: 3s, do: update, workload: web, hpa: null}
  - {at: 2s, do: update, workload: web, pdb: null, hpa: {minReplicas: 1, behavior: null}, annotations: {a: b}}
  - {at: 1s, do: resize, nodeGroup: "1.10", size: 3}
  - {at: 1s, do: rollout, nodeGroup: b, maxSurge: 2}
  - {at: 1s, do: rollout, workload: web, maxUnavailable: 100%}
  - {at: 1s, do: lose-node, nodeGroup: b, count: 2}
  - {at: 1s, do: interrupt, nodeGroup: b, count: 2, notice: 30s}
  - {at: 1s, do: hang, component: mcm, for: 0s}
  - {at: 1s, do: restart, component: autoscaler}
  - {at: 1s, do: api-fault, client: hpa, mode: throttle, resource: pods, verb: read, count: 2, delay: 3s}
  - {at: 1s, do: stale-watch, client: machine-controller, resource: nodes}
  - {at: 1s, do: cloud-fault, nodeGroup: b, mode: out-of-capacity}
  - {at: 1s, do: metrics-outage, workload: web, source: external}
  - {at: 1s, do: metrics-missing, workload: web, pods: 2}
checks: {overprovisioning: false, autoscaler-stuck: {after: 2m}, flapping: {reversals: 2}, idle-node: false}
cases:
  - name: one
    policy: candidate
    set: {nodeGroups.b.min: 0, events.0: null, api: {latency: 1s}, name: "a, b"}
    seeds: 20
    expect:
      violations: [double-scale-down]
      allow: [flapping]
      share: 0.5
      always: {workloads.web.readyPods: ">= 3"}
      values: {nodeGroups.1.10.target: [6, 3]}
      final: {nodeGroups.b.target: "3"}
      metrics: {pendingP99: "< 120"}
observed: {tolerance: 6s, seeds: 3, share: 1, series: {nodeGroups.b.readyNodes: [[0s, 6], [53.4s, 3]]}}
