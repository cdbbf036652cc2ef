autoDiscovery:
  clusterName: shop
extraArgs:
  expander: least-waste
  scale-down-unneeded-time: 5m
