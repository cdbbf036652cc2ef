apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: plain}
spec:
  kubernetes:
  # version: 1.31.0
  # clusterAutoscaler:
  #   scaleDownUnneededTime: 1m
  provider:
    type: <provider>
    workers:
    - name: main
      minimum: 3
      maximum: 5
      machine:
        type: m5.large
        image: {name: <image>}
    # zones: [a, b]
