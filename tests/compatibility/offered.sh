#!/usr/bin/env bash
# Prints all that $SCALERACE offers to scripts and files, a line for each thing, in the form of promised.txt.
# shellcheck source=tests/compatibility/samples.sh
source tests/compatibility/samples.sh
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh
export LC_ALL=C
cp -R "$root/tests/compatibility/v1/inputs/." .
cp -R "$root/docs/samples/incident" logs

commands() {
  local command format
  "$SCALERACE" --help | sed -n 's/^  \(--version\) .*/option \1/p'
  for command in $("$SCALERACE" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'); do
    echo "command $command"
    "$SCALERACE" "$command" --help >help
    sed -n '/^Options:/,/^$/s/^  \(-[-a-z,]*\).*/\1/p' help | tr , '\n' | sed "s/^/command $command /"
    for format in text json markdown csv; do
      if grep -q -- "^  --format .*\b$format\b" help; then echo "command $command --format $format"; fi
    done
  done
}

names() {
  local policy
  "$SCALERACE" examples --format json | jq -r '"example \(.examples[].name)"'
  sed -nE 's/^ *POLICY\([a-z_]+, "([^"]+)".*/\1/p' "$root/policies/registry.cpp" | while read -r policy; do
    if "$SCALERACE" show --policy "$policy" drain.yaml >out 2>err; then echo "policy $policy"; fi
  done
}

# exit_code ARGUMENTS...
exit_code() {
  local status=0
  "$SCALERACE" "$@" >out 2>err || status=$?
  echo "exit $status $*"
}

exit_codes() {
  exit_code run drain.yaml
  exit_code run incident.yaml
  exit_code run missing.yaml
  exit_code run drain.yaml --no-such-option
  exit_code run drain.yaml --html missing/page.html
  exit_code run drain.yaml --policy exec:false
  exit_code compare incident.yaml --policy naive --seeds 1
  exit_code explain incident.yaml --at 1m
  exit_code test drain.yaml
  exit_code test drain.yaml --set cases=[]
  exit_code test drain.yaml --shard 0/1
  exit_code sweep incident.yaml --vary duration=2m --seeds 1
  exit_code sweep incident.yaml --vary policy=naive,intent-ledger --seeds 1
  exit_code sweep incident.yaml --vary duration=2m --seeds 1 --require 'evictions<1'
  exit_code explore drain.yaml --runs 30 --faults api-fault
  exit_code diff --base base.yaml --head base.yaml drain.yaml --seeds 1
  exit_code timeline logs
  exit_code prevent incident.yaml --runs 10
}

# Every key of the schema, and every word that a key may be given.
scenario_fields() {
  "$SCALERACE" schema | jq -r '
    def fields($at):
      (.properties // {} | to_entries[] | "\($at).\(.key)" as $field | $field, (.value | fields($field))),
      (.items | objects | fields("\($at)[]")),
      (.additionalProperties | objects | fields("\($at).*")),
      (.anyOf[]? | fields($at + (.properties.do | (.const // .enum[0]) | if . then "(\(.))" else "" end))),
      (.enum[]? | "\($at) = \(.)");
    "scenario " + fields("")'
}

# Between them, these runs make every kind of record.
trace_fields() {
  local scenario
  for scenario in double-scale-down surge-ratchet "$root/tests/running/exec/every-decision.yaml"; do
    "$SCALERACE" run "$scenario" --policy naive --trace trace.jsonl >out 2>err || (($? == 1))
    jq -cs 'unique_by([.record, map_values(type)])[]' trace.jsonl | fields_of
  done
}

{
  commands
  names
  exit_codes
  scenario_fields
  trace_fields
  make_results
  { zcat logs/ca.log.gz && echo 'in no known form'; } >odd.log
  result unread timeline odd.log --unread
  fields_of results/*
  "$SCALERACE" test drain.yaml --shard 0/1 2>err | fields_of
} | sort -u >offered
# A field that is sometimes null stands once, with its type.
sed -n 's/: [a-z]*$//p' offered | grep -vxFf - offered
