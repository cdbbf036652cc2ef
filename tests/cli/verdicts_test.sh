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
has out 'shows no problem for a policy to fix'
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
exits 1 test homeless.yaml --seeds 2 --junit results.xml
has out 'homeless, no violation: redis (2 of 2 seeds)'
has results.xml 'Still pending at the end: redis'
mv out whole
for shard in 0 1; do "$SCALERACE" test homeless.yaml --seeds 2 --shard $shard/2 >shard-$shard.json; done
exits 1 merge shard-[01].json
same out whole

# It names the checks that are off, and a program that was never called.
cp "$root/tests/running/exec/always.sh" .
idle_program="exec:sh always.sh '\"hpaBounds\"' null"
for command in run test 'compare --policy naive' 'sweep --vary nodeGroups.a.max=2,9' 'explore --runs 10 --faults hang'; do
  read -ra words <<<"$command"
  exits 0 "${words[@]}" waves.yaml --seed 1 --policy "$idle_program" --set checks.flapping=false --format markdown
  matches out '^## .*, but the exec: policy was never called, and flapping is switched off'
done
exits 0 test waves.yaml --policy "$idle_program" --set checks.flapping=false --format json --junit results.xml
jq -e '.cases[0] | .unaskedRuns == 1 and .checksOff == ["flapping"]' out >/dev/null || fail "JSON lacks the limits"
has results.xml 'never called, and flapping is switched off'
exits 0 test waves.yaml --policy "exec:sh always.sh '\"upcoming\"' null"
lacks out 'never called'

# Cases of one name stay apart in JUnit, and have a time.
exits 0 test waves.yaml --set 'cases=[{name: a}, {name: a}, {name: a (2)}]' --junit results.xml
for name in a 'a (2)' 'a (2) (2)'; do has results.xml "name=\"$name\" file=\"waves.yaml\" time=\"1200.000\""; done

# A row gives the real reason, and tells files apart.
mkdir twins
for file in one two; do
  { echo 'name: twin' && sed "s/, nodeSelector: {role: db}//" homeless.yaml; } >twins/$file.yaml
done
echo 'events: [{at: 1m, do: cloud-fault, nodeGroup: a, mode: out-of-capacity}]' >>twins/two.yaml
exits 1 test twins --junit results.xml
matches out 'pass +twins/one.yaml +1 of 1'
matches out 'FAIL +twins/two.yaml +untested .*1 fault had no effect'
has results.xml 'classname="twins/two.yaml"'

# A fix departs from what was observed, and the command that is offered tests it.
"$SCALERACE" timeline "$root/docs/samples/incident" --to-scenario incident.yaml >/dev/null
exits 0 run incident.yaml --policy intent-ledger
has out 'records what the real system did'
exits 1 test incident.yaml --policy intent-ledger --seeds 2 --junit results.xml
has out 'records what the real system did'
has results.xml 'Test it as a fix'
offered=$(sed -n 's/^Test it as a fix: scalerace //p' out)
eval "exits 0 $offered"
eval "exits 1 ${offered/intent-ledger/stock}"
exits 1 test incident.yaml --set observed.tolerance=1ms --seeds 2
lacks out 'as a fix'

# The reports of the incidents say why, and where to look next.
exits 1 run delay-after-delete --format markdown
has out 'starts that delay only'
has out 'Explain the second cooldown-ignored violation'
has out 'scalerace explain delay-after-delete --policy stock --seed 1 --at 11m33s'
exits 1 run placeholder-deadlock
matches out '15m35s +autoscaler +called DecreaseTargetSize'
exits 0 run placeholder-deadlock --policy count-unregistered
has out 'Pods of web wait for node group web-pool, but the cloud still launches no instances'
exits 1 run placeholder-deadlock --format json
has out 'tried to cancel 2'
exits 1 run hpa-min-replicas
has out 'only the first 20 of each check'
exits 0 run hpa-min-replicas --policy clamp-to-min
has out 'Nothing was scaled in this run.'
lacks out 'give the scenario'
exits 0 explain double-scale-down
has out 'z3-m1, z3-m2 and z3-m3 are above a lower target'
has out 'at 1m14.6s'
matches out 'to lift it +--set mcm.flags.kube-api-qps=-1'
has out 'this held from 40.4s until 1m14.3s'
matches out 'but now +target 0: 6 active'
