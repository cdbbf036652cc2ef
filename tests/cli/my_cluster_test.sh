#!/bin/bash
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh
exports=$root/tests/import/manifests/exports

# A cluster at rest stays at rest.
for export in gardener hpa; do
  exits 0 run -f "$exports/$export"
  lacks out Timeline
  matches out 'pending pod-seconds +0( |$)'
done

# kubectl's output from a pipe, with a Shoot for the bounds: the nodes are the Shoot's group.
sed 's/name: apps/name: worker-a/; s/eu-central-1a/region-1a/' deploy/shoot.yaml >shoot.yaml
for kind in nodes deployments; do
  echo ---
  cat "$exports/gardener/$kind.yaml"
done >live.yaml
exits 0 run -f - -f shoot.yaml --set 'events=[{at: 1m, do: scale, workload: muscle, replicas: 6}]' <live.yaml
matches out 'nodeGroups.worker-a-z1.readyNodes .* 4 -> 6$'

# What `show` prints runs alike.
exits 0 show -f "$exports/aws" --format json
mv out shown.json
exits 0 run shown.json --format json
grep '"digest"' out >digest
exits 0 run -f "$exports/aws" --format json
grep '"digest"' out | same - digest

# No report holds a secret or an environment value.
cat >deploy/private.yaml <<'END'
{kind: Secret, metadata: {name: s}, stringData: {password: hunter2}}
---
{kind: Pod, metadata: {name: p}, spec: {containers: [{env: [{name: PASSWORD, value: hunter2}]}]}}
---
{kind: Pod, metadata: {name: ca}, spec: {containers: [{image: cluster-autoscaler, args: [--api-token=hunter2]}]}}
END
exits 0 run -f deploy --format json --html run.html --trace run.jsonl
for file in out err run.html run.jsonl; do lacks "$file" hunter2; done

# A change in what is not modelled is listed, without its value.
echo '---
{kind: VerticalPodAutoscaler, metadata: {name: v}, spec: {updatePolicy: {updateMode: hunter2}}}' >>deploy/private.yaml
cp -R deploy head
sed -i 's/hunter2/hunter3/; s/minimum: 2/minimum: 4/' head/*.yaml
exits 2 diff --base deploy --head head --seeds 1
matches out 'api-token.*not modelled'
matches out 'VerticalPodAutoscaler.*not modelled'
lacks out hunter

# Two weeks of requests, high by day and low by night, drive an HPA and its nodes.
series=$PWD/requests.csv
awk 'BEGIN {
  print "timestamp,value"
  for (m = 0; m <= 14 * 1440 + 35; m += 5)
    printf "2024-04-%02d %02d:%02d:00,%d\n", 10 + m / 1440, m / 60 % 24, m % 60, (m % 1440 > 720 ? 600 : 20) + m % 37
}' >"$series"
rm deploy/private.yaml
exits 0 run -f deploy --set "workloads.web.load.cpu={file: '$series', scale: 10m}"
has out '336h35m simulated'
matches out 'machines created +[1-9][0-9]+ '
