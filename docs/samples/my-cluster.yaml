manifests: [eks, deploy/web.yaml]
nodeGroups:
  - {name: apps, bootTime: 2m, pricePerHour: 0.214}
workloads:
  - name: web
    startTime: 20s
    load:
      cpu: [[0s, 1.5], [10m, 8], [25m, 1.5]]
events:
  - {at: 18m, do: lose-node, nodeGroup: apps, count: 1}
