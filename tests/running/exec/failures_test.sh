#!/bin/bash
# A program that misbehaves is exit 2 with the exchange, and no process outlives scalerace.
# shellcheck source=tests/running/exec/common.sh
source tests/running/exec/common.sh

# refused POLICY MESSAGE
refused() {
  exits 2 run every-decision.yaml --policy "$1"
  has err "$2"
  has err '    sent:     {"'
  has err '    received: '
  [[ ! -s out ]] || fail "a result was printed"
}
declares() { refused "exec:echo '$1'" "$2"; }
answers() { refused "$(always "$1" "$2")" "$3"; }
declaration='read -r line; echo "{\"version\": 1, \"decisions\": [\"upcoming\"]}"'

exits 2 run every-decision.yaml --policy 'exec: '
has err 'names no command'
refused 'exec:./no-such-program' 'exited with status 127'
refused "exec:$declaration; read -r line; printf half; exit 7" 'exited with status 7'
has err 'received: half'
has err 'when:     at 5s of every-decision, seed 1'
refused "exec:$declaration; kill -s KILL \$\$" 'killed by signal 9'
refused 'exec:yes' 'not a JSON object'
refused 'exec:printf "\033[2J\377\n"' 'received: \x1b[2J\xff'
refused 'exec:cat /dev/zero' 'a line of over 1 MiB'
refused 'exec:printf "%090000d\n" 0 | tr 0 [' 'nesting is above the limit of 10'
refused "exec:$declaration; yes '{\"id\": 1, \"answer\": 0}'" "the question's, 2"

declares '{"version": 2, "offers": []}' 'It must be 1'
declares '{"version": 1}' 'out of its declaration'
declares '{"version": 1, "decisions": ["victim"]}' 'Did you mean'
declares '{"version": 1, "decisions": [], "removalProtocol": {"leger": true}}' 'unknown field'
declares '{"version": 1, "decisions": [], "removalProtocol": {"liveReads": true}}' 'without a ledger'
exits 2 run every-decision.yaml --seeds 2 --jobs 1 --policy \
  "exec:if [ -e again ]; then d=cooldown; else d=upcoming; fi; touch again; sh always.sh \\\"\$d\\\" null"
has err 'changed its declaration'

answers removal '{"replicas": 4}' 'from 0 to 3'
answers removal '{"replicas": -1}' 'from 0 to 3'
answers removal '{"replicas": 2, "record": ["z3-m99"]}' 'not among the choices'
answers removal 2 'an object'
for count in 1000000 -1 0.5 '"1"' 1e300 true; do answers upcoming "$count" 'a whole number from 0 to'; done
answers cooldown 1 'true or false'
answers missingInstance '"yes"' 'true or false'
answers shrink 3 'from 0 to 2'
answers hpaBounds 7 'from 0 to 6'
answers expansion '"z3"' 'not among the choices'
for count in 1000 -1 '[]'; do answers scaleUp "$count" 'a whole number from 0 to'; done
answers scaleDown '["z3-m99"]' 'not among the choices'
answers scaleDown '["z3-m3", "z3-m3"]' 'only nodes from'
answers scaleDown true 'a list of names'
for count in -1 2.5 1e10; do answers recommendation "$count" 'a whole number from 0 to'; done
answers written 0 'It must be null'
for decision in scaleUp scaleDown recommendation written; do
  refused "exec:${declaration/upcoming/$decision}; read -r line; exit 7" 'exited with status 7'
  SCALERACE_POLICY_TIMEOUT=500ms refused "exec:${declaration/upcoming/$decision}; sleep 60" '500ms'
done
answers victims '[]' 'machines: 1, not 0'
answers victims '["z3-m1", "z3-m2"]' 'machines: 1, not 2'
answers victims '["z3-m1", "z3-m1"]' 'twice'
answers victims '["spot-m1"]' 'not among the choices'

# These programs start a child, ignore polite signals, and note both processes.
stubborn='exec:trap "" INT TERM HUP; sleep 600 & echo $$ $! >>pids'
# A process that has ended but is not yet waited for is in state Z.
running() { for pid in $(<pids); do grep -sv ') Z ' "/proc/$pid/stat" || true; done; }
none_left() { [[ -s pids && -z $(running) ]] || fail "still running: $(running)"; }
eventually() {
  for _ in {1..300}; do
    if eval "$1"; then return; fi
    sleep 0.1
  done
  fail "never true: $1"
}

exits 0 run every-decision.yaml --policy "$stubborn; sh always.sh '\"upcoming\"' null; wait"
none_left
refused "$stubborn; exit 0" 'exited with status 0'
none_left
SCALERACE_POLICY_TIMEOUT=500ms refused "$stubborn; $declaration; wait" 'did not answer within 500ms'
none_left

# With job control, scalerace gets a process group as in a terminal, and Ctrl-C is not ignored.
set -m
for signal in INT TERM KILL; do
  rm pids
  "$SCALERACE" run every-decision.yaml --policy "$stubborn; wait" >out 2>err &
  eventually '[[ -s pids ]]'
  kill -s $signal -- -$!
  wait $! || true
  eventually "[[ -z \$(running) ]]"
done

# The first Ctrl-C of a batch spares the programs, so the runs under way are finished and reported.
rm pids heard
"$SCALERACE" compare every-decision.yaml --seeds 100000 --jobs 2 --policy stock \
  --policy "$stubborn; kill -s KILL \$!; sh always.sh '\"upcoming\"' null" >out 2>err &
eventually 'grep -qs "seed\":2" heard'
kill -s INT -- -$!
status=0
wait $! || status=$?
[[ $status == 130 ]] || fail "Ctrl-C gave exit $status"
has out every-decision
none_left
