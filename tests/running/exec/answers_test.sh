#!/bin/bash
# What programs answer takes effect, and what they remember lasts no longer than it should.
# shellcheck source=tests/running/exec/common.sh
source tests/running/exec/common.sh
ledger='exec:python3 ledger_policy.py'

# digest CODE ARGUMENTS...
digest() {
  exits "$1" run "${@:2}" --format json
  grep '"digest"' out
}
alike() { [[ $1 == "$2" ]] || fail "$1 is not $2"; }
count() { alike "$(grep -c -- "$2" "$1")" "$3"; }

# The example fixes the double scale-down.
for scenario in double-scale-down \
  "$root"/scenarios/recordings/mcm/{2024-create-errors-slow-mcm,2024-lost-reply,2025-lost-reply,2021-long-hang}.yaml; do
  exits 1 run "$scenario" --policy naive
  has out double-scale-down
  exits 0 run "$scenario" --policy "$ledger"
done

# A program that answers as a built-in policy does gives the same run. So does one that answers null.
as_built_in() {
  local built_in program
  built_in=$(digest "$1" "$2" --policy "naive+$3")
  program=$(digest "$1" "$2" --policy "naive+$4")
  alike "$built_in" "$program"
}
as_built_in 0 delay-after-delete cooldown-on-start "$(always cooldown true)"
as_built_in 0 placeholder-deadlock count-unregistered "$(always missingInstance true)"
as_built_in 0 hpa-min-replicas clamp-to-min "$(always hpaBounds 15.0)"
as_built_in 1 double-scale-down stock "$(always removal null)"

# The other decisions.
exits 1 run every-decision.yaml --policy "$(always upcoming 0)"
has out overprovisioning
exits 0 run every-decision.yaml --policy "$(always expansion '"on-demand"')" --trace trace.jsonl
matches trace.jsonl '"on-demand-m[0-9]+"'
for victim in z3-m1 z3-m2; do
  exits 0 run every-decision.yaml --set duration=20s --policy "$(always victims "[\"$victim\"]")" --trace trace.jsonl
  grep -i 'machine-\?deleting' trace.jsonl >deleted
  count deleted "\"$victim\"" 1
done
exits 0 run placeholder-deadlock --policy "$(always shrink 2)"

# The sample of version 1 is still what is asked, and its answers are still taken.
exits 0 run every-decision.yaml \
  --policy "exec:python3 $root/tests/running/exec/play_sample.py $root/docs/samples/exchange-v1.jsonl"
for decision in removal upcoming cooldown shrink missingInstance hpaBounds expansion victims; do
  has err "played $decision"
done

# lives POLICY ARGUMENTS...: the file `lives` gets the process of each first question.
lives() {
  rm -f heard
  exits 0 run every-decision.yaml --set duration=4m --jobs 1 --policy "$@"
  awk '/"id":1,/ { print $1 }' heard | sort -u >lives
}
restarting() { echo "events.2={at: 100s, do: restart, component: $1}"; }
lives "$(always upcoming null)" --set "$(restarting autoscaler)"
count lives . 2
lives "$(always upcoming null)" --set "$(restarting mcm)"
count lives . 1
lives "$(always 'upcoming", "victims", "hpaBounds' null)" --seeds 2
(($(grep -c . lives) >= 6)) || fail "two runs of three controllers shared a process"
lives "$(always upcoming null '"stateless": true')" --set "$(restarting autoscaler)" --seeds 3
count heard start 1
lives "$(always cooldown null)" --set duration=20s --seeds 3
count heard start 1

# The threads change nothing.
for jobs in 1 3; do
  exits 0 compare lost-reply --policy naive --policy "$ledger" --seeds 3 --jobs $jobs --format json
  mv out "jobs-$jobs"
done
same jobs-1 jobs-3

# A finding names `candidate`, since no file may name the program. It fails until that is fixed.
exits 1 explore lost-reply --runs 1 --policy "naive+$(always victims null)"
exits 1 test findings --candidate "naive+$(always victims null)"
exits 0 test findings --candidate "$ledger"

# A command may hold a plus, and be layered on either side.
cp ledger_policy.py c++.py
exits 0 run lost-reply --policy 'naive+exec:python3 c++.py'
exits 0 run lost-reply --policy 'candidate+clamp-to-min' --candidate 'exec:python3 c++.py'
has out "--policy 'exec:python3 c++.py+clamp-to-min'"
exits 0 run lost-reply --policy 'exec:python3 c++.py+clamp-to-min'
exits 1 run lost-reply --policy 'exec:python3 c++.py+naive'

# Only the command line starts a program.
with() { { cat every-decision.yaml && echo "$1"; } >file.yaml; }
with 'cases: [{name: mine, policy: candidate}]'
rm heard
exits 0 test file.yaml --candidate "$(always upcoming null)"
has heard '"upcoming"'
for policy in 'exec:touch started' 'naive+exec:touch started' 'exec:touch started+naive'; do
  for text in "policy: '$policy'" "cases: [{name: a, policy: '$policy'}]" "cases: [{name: a, set: {policy: '$policy'}}]"; do
    with "$text"
    exits 2 test file.yaml
    matches err 'may not start a program|must run no program'
  done
  exits 2 run every-decision.yaml --set "policy=$policy"
done
[[ ! -e started ]] || fail "a file started a program"
