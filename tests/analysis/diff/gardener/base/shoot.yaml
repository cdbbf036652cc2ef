apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: tickets, namespace: garden-tickets}
spec:
  region: eu-central-1
  kubernetes:
    version: 1.33.2
    clusterAutoscaler: {scaleDownDelayAfterAdd: 10m, scaleDownUnneededTime: 10m, scaleDownUtilizationThreshold: 0.5}
  provider:
    type: aws
    workers:
      - name: apps
        machine: {type: m5.xlarge, image: {name: gardenlinux, version: 1592.9.0}}
        minimum: 6
        maximum: 30
        maxSurge: 3
        maxUnavailable: 0
        zones: [eu-central-1a, eu-central-1b, eu-central-1c]
      - name: data
        machine: {type: r5.large}
        minimum: 3
        maximum: 6
        maxSurge: 3
        labels: {role: data}
        taints: [{key: role, value: data, effect: NoSchedule}]
        zones: [eu-central-1a, eu-central-1b, eu-central-1c]
