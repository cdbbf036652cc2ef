#!/bin/bash
# The typos of a new user: none may pass in silence, or cost a file.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# Without a scaling controller no check can be violated, though a case may still expect something.
printf 'duration: 1m\nworkloads: [{name: web, replicas: 2}]\n' >idle.yaml
exits 0 run idle.yaml
has err 'no check can be violated'
has out 'Nothing was scaled'

# `test` tells what it ignored, and `compare` of a fault that had no effect.
exits 0 test waves.yaml --set autoscaler.flags.our-own-flag=1
has out 'our-own-flag'
exits 0 compare waves.yaml --policy stock --policy naive --seeds 1 \
  --set 'events=[{at: 1m, do: cloud-fault, nodeGroup: a, mode: out-of-capacity, for: 1s}]'
has err 'events.0 had no effect under any policy'
exits 2 compare waves.yaml --policy stock,naive
has err 'a --policy for each'

# An old MCM beside the default autoscaler, and many releases in one line.
exits 0 sweep waves.yaml --vary mcm.version=0.39.0,0.55.1 --set duration=1m --seeds 1 --format markdown
has err 'a ledger that MCM 0.55.1 does not read'
has out 'a ledger that MCM 0.55.1 does not read'
has out 'MCM 0.39.0 and 0.55.1 (no recording)'

# Node-hours as a duration. The run takes more than half a node-hour, and less than two.
exits 1 test waves.yaml --set 'cases=[{name: cheap, expect: {metrics: {nodeHours: "< 30m"}}}]'
exits 0 test waves.yaml --set 'cases=[{name: cheap, expect: {metrics: {nodeHours: "< 2h"}}}]'

# A duration is no count.
exits 2 test waves.yaml --set 'cases=[{expect: {metrics: {evictions: "< 2m"}}}]'
exits 2 test waves.yaml --set 'cases=[{expect: {final: {nodeGroups.a.target: "< 2m"}}}]'
exits 2 diff --base deploy --head deploy --seeds 1 --allow evictions=+2m
for figure in evictions violations; do
  exits 2 sweep waves.yaml --vary duration=1m --seeds 1 --require "$figure<2m"
  has err 'is not a comparison'
done

exits 2 diff --base main --head deploy
has err 'For a git revision'

cp -R "$root/docs/samples/incident" logs
echo 'I0314 09:00:01.000000 1 a.go:1] Nothing about scaling' >logs/other.log

# A log in the wrong place is told by its content, not by its name.
gzip -dc logs/ca.log.gz >long.txt
cp logs/other.log short.txt
cp logs/ca.log.gz packed
for option in -- -f; do
  for log in long.txt short.txt; do
    exits 2 run "$option" "$log"
    has err "$log: this is a log"
  done
  exits 2 run "$option" packed
  has err 'scalerace timeline'
done
printf 'description: %s\nduration: [\n' "$(<short.txt)" >scenario.log
exits 2 run scenario.log
has err 'not valid YAML'

# In a folder, `test` passes over what is surely something else, and only that.
mkdir suite
cp waves.yaml suite
printf 'version: 2\nservices: {web: {image: web}}\n' >suite/compose.yaml
printf 'apiVersion: v1\nspec:\n  {{- if .Values.x }}\n  a: 1\n' | iconv -t UTF-16 >suite/template.yaml
exits 0 test suite
has err 'suite/compose.yaml and suite/template.yaml'
cp waves.yaml suite/B.YAML
exits 0 test suite
has out '2 of 2 cases passed'

# Links to folders are followed, each folder once, for scenarios and logs alike.
mkdir linked log-links
cp waves.yaml linked
ln -s ../linked suite/more
ln -s ../suite linked/back
exits 0 test suite
has out '3 of 3 cases passed'
ln -s ../logs log-links/day-1
ln -s nowhere log-links/gone.log
exits 0 timeline log-links
has out 'gone.log is a broken link'

printf 'version: 2\nworkloads: {web: {}}\n' >suite/later.yaml
exits 2 test suite
has err 'later.yaml:1: the scenario is of version 2'

# A flag without its section, however it is spelt.
for path in scan-interval flags.scan-interval scan-intervall flags.scanInterval autoscaler.scan-intreval; do
  exits 2 run waves.yaml --set "$path=1s"
  has err 'autoscaler.flags.scan-interval'
done
