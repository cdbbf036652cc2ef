#!/bin/bash
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# changed CODE SED_SCRIPT ARGUMENTS...: the diff from `deploy` to a copy that the script has edited.
changed() {
  rm -rf head
  cp -R deploy head
  sed -i "$2" head/*.yaml
  exits "$1" diff --base deploy --head head --seeds 1 "${@:3}"
}

changed 0 '1i # A comment.'
has out 'no scaling setting changed'
changed 1 's/minimum: 2/minimum: 4/' --format markdown --out probes
matches out '^\| nodeGroups\..*\.min \| 2 \| 4 \| exercised \|'
matches out 'nodeHours .*\*\*worse\*\*'
exits 0 run probes/drop-head.yaml
changed 1 's/averageUtilization: 50/averageUtilization: 90/'
matches out 'overloadSeconds .* worse'

# Of two changes, only the one that a run depends on is exercised.
changed 1 's/maximum: 20/maximum: 30/; s/UnneededTime: 10m/UnneededTime: 40m/'
has out '; 1 of 2 changes not tested'
matches out '\.max +20 +30 +not exercised'
matches out 'unneeded-time +10m +40m +exercised'
printf 'duration: 5m\n' >quiet.yaml
changed 1 's/minimum: 2/minimum: 4/' quiet.yaml --allow nodeHours=+99%
has out 'add: --allow nodeHours=+100%'
changed 0 's/minimum: 2/minimum: 4/' quiet.yaml --allow nodeHours=+100%
changed 1 's/m5.large/m5.2xlarge/' quiet.yaml
has out 'Worse: cost'

# A container without a request stops the HPA: worse under load, and untested without.
changed 1 's/^      containers:/&\n        - {name: logs, image: logs}/'
matches out 'overload'
changed 2 's/^      containers:/&\n        - {name: logs, image: logs}/' quiet.yaml --format markdown
has out '; 1 new warning'
matches out '^- New warning: The HPA of web cannot compute a utilisation'
cp -R head sidecar
exits 0 diff --base sidecar --head head quiet.yaml --seeds 1
has out 'no scaling setting changed'
for most in 0 1; do
  cp -R deploy budget-$most
  echo "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web},
    spec: {maxUnavailable: $most, selector: {matchLabels: {app: web}}}}" >budget-$most/pdb.yaml
done
exits 0 diff --base budget-1 --head budget-0 --seeds 1 --allow nodeHours=+200% --format markdown
has out '; drains newly blocked'
has out 'the disruption budget of web allows no eviction'
has out "add a scenario with a day's load"
"$SCALERACE" diff --base budget-0 --head budget-1 --seeds 1 >out 2>err || true
has out 'maxUnavailable'
lacks out 'drain'
lacks out 'saturated'
cp -R budget-1 patient
sed -i 's/UnneededTime: 10m/UnneededTime: 40m/' patient/shoot.yaml
exits 1 diff --base budget-1 --head patient --seeds 1
lacks out 'drain'
cp -R deploy tight
sed -i 's/maximum: 20/maximum: 3/' tight/shoot.yaml
"$SCALERACE" diff --base tight --head deploy --seeds 1 >out 2>err || true
has out 'The base is saturated in spike'

# Nothing passes by testing nothing.
mkdir shootless
cp deploy/web.yaml shootless
exits 2 diff --base deploy --head shootless --seeds 1
has err 'it has no node group'
changed 2 's/maximum: 20/maximum: 30/'
has err 'none was exercised'
leave='allowIgnored=["nodeGroups.apps-z1.max"]'
has err "--set '$leave'"
has out "add: --set '$leave'"
changed 0 's/maximum: 20/maximum: 30/' --set "$leave"
has out 'Nothing is worse; 1 of 1 change not tested'
changed 2 's/maximum: 20/maximum: 30/' --set 'allowIgnored=[other]'
has err '"nodeGroups.apps-z1.max", "other"]'
printf 'duration: 5m\nmanifests: [nowhere]\nautoscaler: {flags: {scale-down-unneeded-time: 1m}}\n' >fixed.yaml
changed 2 's/UnneededTime: 10m/UnneededTime: 2m/' fixed.yaml
has out 'overridden'
for side in 10m 2m; do
  printf 'autoDiscovery: {clusterName: shop}\nextraArgs: {scale-down-unneeded-time: %s}\n' "$side" >"values-$side.yaml"
done
exits 2 diff --base values-10m.yaml --head values-2m.yaml
has err 'node group'

# A shorter unneeded time gives fewer node-hours and more waiting.
sweep=(sweep waves.yaml --vary 'autoscaler.flags.scale-down-unneeded-time=1m,15m' --seeds 2)
exits 0 "${sweep[@]}"
has out 'Cheapest: autoscaler.flags.scale-down-unneeded-time=1m'
exits 0 "${sweep[@]}" --require 'pendingP99 < 1m' --require 'violations == 0'
has out 'scale-down-unneeded-time=15m'
matches out '^  \*  1m .*fails: pendingP99'
exits 1 "${sweep[@]}" --require 'nodeHours < 0.1'
has out 'No setting meets'
exits 0 sweep waves.yaml --vary nodeGroups.a.max=8,9 --seeds 1
has out 'every setting gave the same figures'
