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
# quiet CODE ARGUMENTS...
quiet() {
  exits "$@"
  cat out err >>written/printed
}

short=(--set duration=2m)
for input in plan.json objects.tfstate; do
  for format in text json; do quiet 0 show -f "$input" --format "$format"; done
  for format in text json markdown; do quiet 0 run -f "$input" "${short[@]}" --format "$format"; done
  quiet 0 run -f "$input" "${short[@]}" --html "written/$input.html" --trace "written/$input.jsonl"
  quiet 2 run -f "$input" --set nodeGroups.apps.min=99
done
echo '{version: 1, name: short, duration: 2m, manifests: [plan.json], cases: [{name: plain}]}' >short.yaml
quiet 0 test short.yaml --junit written/results.xml
for format in text json markdown; do
  quiet 1 diff --plan plan.json -f deploy/web.yaml --seeds 1 --format "$format" --out written/probes
done

# A file that is cut off, or has a log line before it, is not quoted.
sed '/HUSH-2/{s/\(HUSH-2\).*/\1/;q}' plan.json >cut.json
quiet 2 show -f cut.json
{ echo 'level=info msg=HUSH-4' && cat plan.json; } >wrapped.json
quiet 2 show -f wrapped.json

has written/printed 'is sensitive'
! grep -r HUSH written || fail 'a sensitive value was written'
