apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
spec:
  kubernetes:
    kubelet:
      ...
  provider:
    workers:
    - name: ...
      minimum: 2
      maximum: 8
      zones:
      - ... # your zones
      kubernetes:
        kubelet:
          ...
