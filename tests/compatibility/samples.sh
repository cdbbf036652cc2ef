# shellcheck shell=bash
# The commands that made the samples in v1/, and the reading of their fields. They run in a copy of v1/inputs.

# The commands that shard, and their jobs.
sharded_job() {
  case $1 in
    compare) echo incident.yaml --policy naive --policy intent-ledger --seeds 2 ;;
    test) echo incident.yaml drain.yaml --seeds 2 ;;
    sweep) echo incident.yaml --vary policy=naive,intent-ledger --require 'evictions<1' --seeds 2 ;;
    explore) echo drain.yaml --runs 30 --faults api-fault ;;
  esac
}

# result NAME ARGUMENTS...
result() { "$SCALERACE" "${@:2}" --format json >"results/$1.json" 2>err || (($? == 1)) || { cat err >&2 && return 1; }; }

# Writes results/, with a file for each command and a trace.
make_results() {
  local command job
  mkdir -p results
  result run run incident.yaml --seeds 2 --trace results/trace.jsonl
  result diff diff --base base.yaml --head head.yaml -f shoot.yaml --seeds 1 --set nodeGroups.apps-z1.max=10
  result explain explain incident.yaml --at 30s --node a
  result explain-at explain incident.yaml --at 47s
  result timeline timeline logs
  result prevent prevent incident.yaml --runs 10
  result examples examples
  for command in compare test sweep explore; do
    read -ra job < <(sharded_job $command)
    result $command $command "${job[@]}"
  done
}

# fields_of FILE...: a line for each field of these results, shards and traces, with its type unless it is null.
# Maps whose keys depend on what happened in the run have `*` for them. The sample timeline has no `command`.
fields_of() {
  jq -r '(if .record then "trace \(.record)" elif .shard then "shard" else "result \(.command // "timeline")" end) as $format
    | del(.result) | paths as $path
    | ($path | map(if type == "number" then "[]" else ".\(.)" end) | add
       | sub("(?<map>\\.(checks|violationCounts|settings|faults))\\.[^.]+"; "\(.map).*")) as $field
    | "\($format) \($field)\(getpath($path) | if . == null then "" else ": \(type)" end)"' "$@" |
    grep -v '[]*]: object$' | sort -u
}
