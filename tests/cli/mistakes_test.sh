#!/bin/bash
# The slips of a new user: none may pass in silence, or cost a file.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# Without a scaling controller no check can be violated, though a case may still expect something.
printf 'duration: 1m\nworkloads: [{name: web, replicas: 2}]\n' >idle.yaml
exits 0 run idle.yaml
has err 'no check can be violated'
has out 'Nothing was scaled'
exits 0 test idle.yaml
has err 'Nothing could fail: there is no node group and no HPA'
exits 0 test idle.yaml --set 'cases=[{name: up, expect: {final: {workloads.web.readyPods: 2}}}]'
lacks err 'could fail'

# An event after the end, unless the case itself cuts the run short.
exits 0 test waves.yaml --set duration=5m
has err 'Nothing could fail because of events.1 (scale at 10m)'
cp waves.yaml before.yaml
exits 0 test waves.yaml before.yaml --set 'cases=[{name: early, set: {duration: 10s}}]'
has err 'warning: waves.yaml: The run ends at 10s'
lacks err 'could fail'

# An `observed` block that any run would meet.
observed='observed={series: {nodeGroups.a.target: [[0s, 9]]}}'
exits 1 test waves.yaml --seeds 1 --set "$observed"
exits 0 test waves.yaml --set "$observed" --set observed.share=0
has err 'any run would meet'
exits 0 test idle.yaml --set 'observed={series: {workloads.web.replicas: 2}}' --set duration=20s
has err 'Nothing could fail for its timing'

# `test` tells what it ignored, and `compare` of a fault that touched nothing.
exits 0 test waves.yaml --set autoscaler.flags.our-own-flag=1
has out 'our-own-flag'
exits 0 compare waves.yaml --policy stock --policy naive --seeds 1 \
  --set 'events=[{at: 1m, do: cloud-fault, nodeGroup: a, mode: out-of-capacity, for: 1s}]'
has err 'events.0 touched nothing under any policy'
exits 2 compare waves.yaml --policy stock,naive
has err 'a --policy for each'

# An old MCM beside the default autoscaler, and many releases in one line.
exits 0 sweep waves.yaml --vary mcm.version=0.39.0,0.55.1 --set duration=1m --seeds 1 --format markdown
has err 'a ledger that MCM 0.55.1 does not read'
has out 'MCM 0.39.0 and 0.55.1 (backed by a recording)'

# Node-hours as a duration. The run takes more than half a node-hour, and less than two.
exits 1 test waves.yaml --set 'cases=[{name: cheap, expect: {metrics: {nodeHours: "< 30m"}}}]'
exits 0 test waves.yaml --set 'cases=[{name: cheap, expect: {metrics: {nodeHours: "< 2h"}}}]'
lacks err 'is no time'

# A duration for a count stands for its seconds.
no_time='is no time, so .2m. counts as its seconds, 120'
exits 0 test waves.yaml --set 'cases=[{expect: {metrics: {evictions: "< 2m"}}}]'
matches err "$no_time"
exits 0 diff --base deploy --head deploy --seeds 1 --allow evictions=+2m
matches err "$no_time"
for figure in evictions violations; do
  exits 0 sweep waves.yaml --vary duration=1m --seeds 1 --require "$figure<2m"
  matches err "$no_time"
done

exits 0 sweep lost-reply.yaml --vary policy=naive --seeds 1
has out 'That setting violates a check'

exits 2 diff --base main --head deploy
has err 'For a git revision'

# An output never replaces an input.
for command in 'run --html' 'run --trace' 'test --junit' 'compare --policy stock --html' 'sweep --vary duration=1m --html'; do
  read -ra words <<<"$command"
  exits 2 "${words[@]}" ./waves.yaml waves.yaml
  has err 'this file is an input'
  same waves.yaml before.yaml
done
cp -R "$root/docs/samples/incident" logs
exits 2 timeline logs --to-scenario logs/ca.log.gz
same logs/ca.log.gz "$root/docs/samples/incident/ca.log.gz"
exits 0 timeline logs --html logs/page.html --format json
lacks out '.part'
has out '"command": "timeline"'

# Nor one that was not typed.
# keeps FILE ARGUMENTS...: the last is an option, which is given the file.
keeps() {
  cp "$1" original
  exits 2 "${@:2}" "$1"
  has err "$1: this file is an input"
  same "$1" original
}
printf 'time,cpu\n0s,1\n1m,2\n' | tee cpu.csv >other.csv
echo 'workloads: [{name: w, load: {cpu: {file: cpu.csv}}}]' >from-series.yaml
keeps cpu.csv run from-series.yaml --trace
keeps other.csv sweep from-series.yaml --vary workloads.w.load.cpu.file=cpu.csv,other.csv --seeds 1 --html
keeps other.csv test from-series.yaml --set 'cases=[{set: {workloads.w.load.cpu.file: other.csv}}]' --junit
keeps deploy/web.yaml run -f deploy --html
echo '{duration: 1m, manifests: [deploy]}' >listed.yaml
keeps deploy/web.yaml run listed.yaml --trace
# shellcheck disable=SC2094
keeps listed.yaml run - --trace <listed.yaml
echo 'I0314 09:00:01.000000 1 a.go:1] Nothing about scaling' >logs/other.log
keeps logs/other.log timeline logs --html
echo 'Notes on the incident' >logs/notes.txt
keeps logs/notes.txt timeline logs --to-scenario

# An earlier output among the inputs is replaced, though not by one of another kind.
cp -R deploy same
for _ in 1 2; do
  exits 0 timeline logs --html logs/page.html --to-scenario logs/guess.yaml
  exits 0 diff --base deploy --head same --seeds 1 --out same/probes
  exits 1 explore lost-reply.yaml -f same --runs 1 --out same/found
done
keeps logs/guess.yaml run logs/guess.yaml --html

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
cp idle.yaml suite
printf 'version: 2\nservices: {web: {image: web}}\n' >suite/compose.yaml
printf 'apiVersion: v1\nspec:\n  {{- if .Values.x }}\n  a: 1\n' | iconv -t UTF-16 >suite/template.yaml
exits 0 test suite
has err 'suite/compose.yaml and suite/template.yaml'
printf 'version: 2\nworkloads: {web: {}}\n' >suite/later.yaml
exits 2 test suite
has err 'later.yaml:1: the scenario is of version 2'

# A flag without its section, however it is spelt.
for path in scan-interval flags.scan-interval scan-intervall flags.scanInterval autoscaler.scan-intreval; do
  exits 2 run waves.yaml --set "$path=1s"
  has err 'autoscaler.flags.scan-interval'
done
