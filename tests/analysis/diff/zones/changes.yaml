# As in ../eks/changes.yaml. Model-labelled.
stop:
  one zone: {ClusterConfig/c/managedNodeGroups.0.availabilityZones: [eu-west-1a]}
  an upgrade drains all nodes at once: {ClusterConfig/c/managedNodeGroups.0.updateConfig: {maxUnavailablePercentage: 100}}
