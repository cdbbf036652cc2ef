#!/bin/bash
# shellcheck disable=SC2016 # the backticks in quotes are meant as they stand
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# An option that no run used is refused.
for command in run test 'compare --policy naive' 'sweep --vary nodeGroups.a.max=9,10' 'explain --at 1m' 'diff --base deploy --head deploy'; do
  read -ra words <<<"$command"
  exits 2 "${words[@]}" waves.yaml --seed 1 --candidate intent-ledger
  has err '--candidate: nothing would run this policy'
  has err 'Add --policy candidate'
  exits 0 "${words[@]}" waves.yaml --seed 1 --candidate intent-ledger --policy candidate
done
exits 0 test waves.yaml --set 'cases=[{name: mine, policy: candidate}]' --candidate intent-ledger
exits 2 explore waves.yaml --candidate intent-ledger
exits 2 test waves.yaml --set 'cases=[{name: mine, policy: stock}]' --policy intent-ledger
has err '--policy: no case would run this policy'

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
