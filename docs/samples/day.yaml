# The cluster in deploy/, under a load that comes in three waves.
manifests: [deploy]
duration: 4h
workloads:
  - name: web
    load:
      cpu: [[0s, 1500m], [20m, 6], [50m, 1500m], [75m, 6], [105m, 1500m], [130m, 6], [160m, 1500m]]
