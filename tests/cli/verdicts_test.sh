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
exits 0 test homeless.yaml --seeds 2 --junit results.xml
has out 'homeless, no violation: redis (2 of 2 seeds)'
has results.xml 'Still pending at the end: redis'
mv out whole
for shard in 0 1; do "$SCALERACE" test homeless.yaml --seeds 2 --shard $shard/2 >shard-$shard.json; done
exits 0 merge shard-[01].json
same out whole
exits 1 test homeless.yaml --set 'cases=[{name: all run, expect: {final: {workloads.redis.pendingPods: 0}}}]'
exits 0 test bare.yaml --format markdown
has out 'bare: Nothing could fail'

# A row gives the real reason, and tells files apart.
mkdir twins
for file in one two; do
  { echo 'name: twin' && cat homeless.yaml; } >twins/$file.yaml
done
echo 'events: [{at: 1m, do: cloud-fault, nodeGroup: a, mode: out-of-capacity}]' >>twins/two.yaml
exits 1 test twins --junit results.xml
matches out 'pass +twins/one.yaml +1 of 1'
matches out 'FAIL +twins/two.yaml +untested .*1 fault touched nothing'
has results.xml 'classname="twins/two.yaml"'

# A cure departs from what was observed, and the command that is offered tests it.
"$SCALERACE" timeline "$root/docs/samples/incident" --to-scenario incident.yaml >/dev/null
exits 0 run incident.yaml --policy intent-ledger
has out 'records what the real system did'
exits 1 test incident.yaml --policy intent-ledger --seeds 2 --junit results.xml
has out 'records what the real system did'
has results.xml 'Test it as a cure'
offered=$(sed -n 's/^Test it as a cure: scalerace //p' out)
eval "exits 0 $offered"
eval "exits 1 ${offered/intent-ledger/stock}"
exits 1 test incident.yaml --set observed.tolerance=1ms --seeds 2
lacks out 'as a cure'
