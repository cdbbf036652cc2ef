apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata:
  name: ${CLUSTER}
  region: ${REGION}
availabilityZones:
  - ${REGION}a
  - ${REGION}b
managedNodeGroups:
  - {name: general, instanceType: m5.large, minSize: 2, maxSize: 7, desiredCapacity: 3, labels: {shared-use: "yes"}}
