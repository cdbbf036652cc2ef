#!/bin/bash
# gather.sh JOB: saves what each finished pod of an Indexed Job printed as shard-INDEX.json.
set -euo pipefail

index='.metadata.annotations.batch\.kubernetes\.io/job-completion-index'
kubectl get pods --selector "job-name=$1" --field-selector status.phase=Succeeded \
  --output "jsonpath={range .items[*]}{.metadata.name} {$index}{'\n'}{end}" |
  while read -r pod shard; do
    # A log holds standard error too. If an index ran twice, both results are the same.
    kubectl logs "$pod" | grep '^{' >"shard-$shard.json"
  done
