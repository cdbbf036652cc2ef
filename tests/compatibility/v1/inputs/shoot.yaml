apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: shop
  namespace: garden-shop
spec:
  region: eu-central-1
  kubernetes:
    version: 1.30.2
    clusterAutoscaler:
      scaleDownDelayAfterAdd: 10m
      scaleDownUnneededTime: 10m
  provider:
    type: aws
    workers:
      - name: apps
        machine: {type: m5.large}
        minimum: 2
        maximum: 20
        zones: [eu-central-1a]
