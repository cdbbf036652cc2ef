#!/bin/bash
# What Terraform marks as sensitive is in no output of any format.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# side MAX SECRET: a node group. Read as plain values, the secrets would be printed, or be quoted as mistakes.
side() {
  cat <<END
{"node_group_name": "apps", "cluster_name": "$2", "version": "$2", "instance_types": ["m5.xlarge", "$2"],
 "capacity_type": "$2", "disk_size": "$2", "labels": {"token": "$2"}, "subnet_ids": ["$2"],
 "taint": [{"key": "$2", "effect": "$2"}], "update_config": [{"max_unavailable": "$2", "update_strategy": "$2"}],
 "scaling_config": [{"min_size": 2, "max_size": $1, "desired_size": "$2"}]}
END
}
marks='{"cluster_name": true, "version": true, "instance_types": [false, true], "capacity_type": true, "disk_size": true,
  "labels": {"token": true}, "subnet_ids": [true], "taint": true, "update_config": [true],
  "scaling_config": [{"desired_size": true}]}'
cat >plan.json <<END
{"format_version": "1.2", "variables": {"token": {"value": "HUSH-3"}},
 "output_changes": {"token": {"after": "HUSH-3", "after_sensitive": true}},
 "resource_changes": [{"address": "aws_eks_node_group.apps", "type": "aws_eks_node_group",
   "change": {"actions": ["update"], "before": $(side 12 HUSH-1), "before_sensitive": $marks,
              "after": $(side 2 HUSH-2), "after_sensitive": $marks}}]}
END
cp "$root/tests/import/manifests/terraform/objects.tfstate" .

mkdir written
# quiet CODES ARGUMENTS...: it must exit with one of these codes, and what it prints is kept.
quiet() {
  local status=0
  "$SCALERACE" "${@:2}" >out 2>err || status=$?
  [[ $1 == *$status* ]] || fail "scalerace ${*:2} exited with $status, not $1"
  cat out err >>written/printed
}

# The autoscaler looks too seldom for a waiting pod, so there is a violation to tell of.
cat >busy.yaml <<END
version: 1
name: busy
duration: 4m
checks: {pending-too-long: {after: 1m}}
nodeGroups: [{name: apps, max: 3, size: 2}]
workloads: [{name: big, replicas: 3, requests: {cpu: 3}}]
autoscaler: {flags: {scan-interval: 3m}}
cases: [{name: fails}]
END
cat >ca.log <<END
I0104 10:00:00.000000       1 orchestrator.go:697] Scale-up: setting group apps size to 3
END

# reports INPUT: every command that reads manifests, in every format.
reports() {
  local format to=written/$1 given=(busy.yaml -f "$1")
  local compared=(compare "${given[@]}" --policy stock --policy naive --seeds 1)
  local swept=(sweep "${given[@]}" --vary 'nodeGroups.apps.max=3,4' --seeds 1)
  for format in text json; do quiet 0 show "${given[@]}" --format "$format"; done
  has out '"apps"'
  for format in text json markdown; do
    quiet 1 run "${given[@]}" --format "$format" --html "$to.run.html" --trace "$to.jsonl"
    quiet 1 test "${given[@]}" --format "$format" --junit "$to.xml"
    quiet 01 "${compared[@]}" --format "$format" --html "$to.compare.html"
    quiet 01 explain "${given[@]}" --pod big --format "$format"
    quiet 01 explore "${given[@]}" --runs 1 --format "$format" --out "$to.findings.$format"
    quiet 01 prevent "${given[@]}" --runs 1 --format "$format"
    quiet 01 timeline ca.log -f "$1" --format "$format" --html "$to.timeline.html" --to-scenario "$to.$format.yaml"
  done
  for format in text json markdown csv; do quiet 01 "${swept[@]}" --format "$format" --html "$to.sweep.html"; done
  quiet 01 "${compared[@]}" --shard 0/1
  cp out "$to.shard.json"
  quiet 01 merge "$to.shard.json"
  quiet 2 run -f "$1" --set nodeGroups.apps.min=99
}
reports plan.json
reports objects.tfstate

for format in text json markdown; do
  quiet 1 diff --plan plan.json -f deploy/web.yaml --seeds 1 --format "$format" --out "written/probes.$format"
done

# A file that is cut off, or has a log line before it, is not quoted.
sed '/HUSH-2/{s/\(HUSH-2\).*/\1/;q}' plan.json >cut.json
quiet 2 show -f cut.json
{ echo 'level=info msg=HUSH-4' && cat plan.json; } >wrapped.json
quiet 2 show -f wrapped.json

has written/printed 'is sensitive'
! grep -ri HUSH written || fail 'a sensitive value was written'
