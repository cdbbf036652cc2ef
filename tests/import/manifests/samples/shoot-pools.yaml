apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: shop, namespace: garden-demo}
spec:
  cloudProfile: {kind: CloudProfile, name: own-cloud}
  kubernetes:
    version: "1.33"
    kubelet: {serializeImagePulls: false}
  maintenance:
    timeWindow:
      begin: 010000+0100
      end: 020000+0100
  provider:
    type: own-cloud
    workers:
    - {name: base, machine: {type: x9.tall}, minimum: 1, maximum: 2, zones: [north-2]}
    - name: batch
      machine: {type: x9.tall}
      minimum: 0
      maximum: 3
      labels: {team: batch}
      taints: [{key: team, value: batch, effect: NoSchedule}]
      zones: [north-2]
