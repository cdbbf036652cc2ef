# A Terraform state. The kind and the name are only for changes.yaml.
kind: State
metadata: {name: prod}
version: 4
terraform_version: 1.9.0
lineage: "0"
resources:
  - mode: managed
    type: google_container_node_pool
    name: main
    instances:
      - attributes:
          name: main
          node_locations: [europe-west4-a, europe-west4-b, europe-west4-c]
          node_count: 1
          autoscaling: [{min_node_count: 1, max_node_count: 6}]
          node_config: [{machine_type: e2-standard-4}]
