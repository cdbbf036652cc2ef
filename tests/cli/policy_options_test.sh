#!/bin/bash
# shellcheck disable=SC2016 # the backticks in quotes are meant as they stand
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# An option that no run used is a warning.
for command in run test 'compare --policy naive' 'sweep --vary nodeGroups.a.max=9,10'; do
  read -ra words <<<"$command"
  exits 0 "${words[@]}" waves.yaml --seeds 1 --candidate intent-ledger
  has err '--candidate was not run'
  has err 'Add --policy candidate'
  exits 0 "${words[@]}" waves.yaml --seeds 1 --candidate intent-ledger --policy candidate
  lacks err 'was not run'
done
exits 0 test waves.yaml --set 'cases=[{name: mine, policy: candidate}]' --candidate intent-ledger
lacks err 'was not run'
exits 0 test waves.yaml --set 'cases=[{name: mine, policy: stock}]' --policy intent-ledger
has err '--policy was not run'

# A program without its prefix.
exits 2 run waves.yaml --policy ./mine.py
has err "write 'exec:./mine.py'"
exits 2 run waves.yaml --policy candidate --candidate mine.py
has err "write 'exec:./mine.py'"
exits 2 compare waves.yaml --policy 'python3 mine.py'
has err "write 'exec:python3 mine.py'"
exits 2 show waves.yaml --policy ./mine.py
has err "--candidate 'exec:./mine.py'"
for command in run compare; do
  exits 0 "$command" --help
  has out 'exec:COMMAND'
done
