#!/bin/bash
# The backticks and dollars in quotes are meant as they stand.
# shellcheck disable=SC2016
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

exits 0 --version
matches out '^scalerace [0-9]+\.[0-9]+\.[0-9]+$'

# Every command has help with an example, and a section in the manual.
exits 0 --help
sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p' out >commands
has commands merge
while read -r command; do
  exits 0 "$command" --help
  sed -n '/^Examples:/,$p' out >examples
  has examples "scalerace $command"
  has "$root/docs/commands.md" "| \`$command"
done <commands

# refuses MESSAGE ARGUMENTS...
refuses() {
  exits 2 "${@:2}"
  has err "$1"
  [[ ! -s out ]] || fail "a refusal printed a result"
}
refuses 'Did you mean `compare`?' compair
refuses 'Did you mean `--seeds`?' run waves.yaml --seedds 3
refuses 'Did you mean `intent-ledger`?' run waves.yaml --policy intent_ledger
refuses 'Did you mean `json`?' run waves.yaml --format jsn
refuses '`extra` is not expected' run waves.yaml extra
refuses 'Did you mean `--format json`?' run waves.yaml --json
refuses '`--format json`' run waves.yaml -o json
refuses '--set autoscaler.flags.' run waves.yaml --scale-down-unneeded-time=5m
refuses 'repeat it or name a folder' run waves.yaml -f deploy/*.yaml
refuses '--seed is given more than once' run waves.yaml --seed 1 --seed 2
refuses 'Use `scalerace compare`' run waves.yaml --policy naive --policy stock
refuses '--html needs a value' run waves.yaml --html
refuses '--html needs a value' run waves.yaml --html --seed=2
refuses 'nothing to run' run
refuses 'nothing to run' test
refuses 'not a whole number' run waves.yaml --seeds 0
refuses 'not a whole number' run waves.yaml --seed -1
refuses 'not a whole number' test waves.yaml --shard 2/2
refuses '--policy is required' compare waves.yaml
refuses 'cannot name an `exec:` policy' run waves.yaml --set 'policy=exec:touch started'
refuses 'read only once' test - -
refuses 'varied twice' sweep waves.yaml --vary duration=1m --vary duration=2m
refuses 'above the limit' sweep waves.yaml --vary "nodeGroups.a.max=$(seq -s, 200)" --vary "nodeGroups.a.min=$(seq -s, 200)"
refuses 'no node group has a price' sweep waves.yaml --vary duration=1m --require 'cost < 1'
printf 'duration: 1m\nworkloads: [{name: a, replica: 1}]\n' >typo.yaml
refuses 'typo.yaml:2: ' test .

exits 0 schema
has out '"$schema"'
exits 0 examples
has out double-scale-down
exits 0 examples double-scale-down
same out "$root"/scenarios/examples/*/double-scale-down.yaml
