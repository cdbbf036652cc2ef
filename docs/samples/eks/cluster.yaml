apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata:
  name: shop
  region: eu-west-1
  version: "1.30"
managedNodeGroups:
  - name: apps
    instanceType: m5.xlarge
    minSize: 2
    maxSize: 12
    availabilityZones: [eu-west-1a]
