#!/bin/bash
# shellcheck disable=SC2016 # the backticks in quotes are meant as they stand
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# A verdict does not promise more than the run shows.
printf 'duration: 1m\nworkloads: [{name: web}]\n' >bare.yaml
for command in run 'compare --policy stock --policy naive'; do
  read -ra words <<<"$command"
  exits 0 "${words[@]}" bare.yaml
  matches out '^Nothing could be violated'
done
exits 0 compare waves.yaml --policy stock --policy intent-ledger --seeds 1
has out 'shows no fault for a policy to cure'
lacks out 'Still pending'

cat >homeless.yaml <<'YAML'
duration: 5m
nodeGroups: [{name: a, min: 1, max: 2, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, requests: {cpu: 1}}, {name: redis, replicas: 2, nodeSelector: {role: db}}]
YAML
exits 0 run homeless.yaml --format markdown
has out 'Still pending at the end: redis (2 pods).'
exits 0 compare homeless.yaml --policy stock --policy naive --seeds 1
has out 'Still pending at the end of seed 1 under stock and naive: redis (2 pods).'
