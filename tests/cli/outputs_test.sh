#!/bin/bash
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

no_drafts() { [[ -z $(find . -name '*.part') ]] || fail "a half-written file is left"; }

cp -R "$root/docs/samples/incident" .
ln -s loop loop

# fails_cleanly ARGUMENTS...: the last is an option that takes a file.
fails_cleanly() {
  exits 2 "$@" /dev/full
  has err '/dev/full: cannot be written: No space left on device'
  exits 2 "$@" missing/file
  has err 'missing/file: cannot be written: No such file or directory'
  exits 2 "$@" deploy
  has err 'deploy: cannot be written: Is a directory'
  # A write that fails half-way leaves the old file as it was.
  echo old >kept
  (ulimit -f 0 && exec "$SCALERACE" "$@" kept) 2>&1 | cat >err && fail "$* passed on a full disk"
  has err 'kept: cannot be written: File too large'
  [[ $(<kept) == old ]] || fail "$* harmed the old file"
  no_drafts
}
short=(waves.yaml --set duration=11m)
"$SCALERACE" test "${short[@]}" --shard 0/1 >shard.json 2>err
fails_cleanly run "${short[@]}" --html
fails_cleanly run "${short[@]}" --trace
fails_cleanly test "${short[@]}" --junit
fails_cleanly compare "${short[@]}" --policy stock --policy naive --seeds 1 --html
fails_cleanly sweep "${short[@]}" --vary nodeGroups.a.max=9 --seeds 1 --html
fails_cleanly merge shard.json --junit
fails_cleanly timeline incident/mcm.log.gz --html
fails_cleanly timeline incident/ca.log.gz --to-scenario
exits 2 run "${short[@]}" --html loop
has err 'loop: cannot be written: Too many levels of symbolic links'
exits 2 run "${short[@]}" --html twice --trace ./twice
has err 'two outputs are to go to this file'
[[ ! -e twice ]] || fail "a refused output was written"

# Findings too.
search=(explore lost-reply.yaml --runs 1 --out found)
(ulimit -f 0 && exec "$SCALERACE" "${search[@]}") 2>&1 | cat >err && fail "findings passed on a full disk"
has err 'cannot be written: File too large'
[[ -z $(ls -A found) ]] || fail "a finding was left half written"

# Standard output that is full or closed.
lost_result() {
  local status=0
  "$SCALERACE" "$@" >/dev/full 2>err || status=$?
  [[ $status == 2 ]] || fail "$* lost its result, and exited with $status"
  has err 'standard output: cannot be written: No space left on device'
}
lost_result run "${short[@]}"
lost_result sweep "${short[@]}" --vary nodeGroups.a.max=9 --seeds 1 --format csv
lost_result test "${short[@]}" --shard 0/2
lost_result show waves.yaml
lost_result examples starter
lost_result schema
lost_result --help
"$SCALERACE" run "${short[@]}" >&- 2>err && fail "a lost result passed"
"$SCALERACE" test "${short[@]}" --junit quiet.xml >out 2>&- || true
lacks quiet.xml 'warning: '

# A file that is replaced keeps its permissions, and a link stays a link, even to a file that is yet to be.
echo old >kept.jsonl
chmod 640 kept.jsonl
ln -s kept.jsonl link
exits 0 run "${short[@]}" --trace link
has kept.jsonl '"record":"header"'
[[ -L link && $(stat -c %a kept.jsonl) == 640 ]] || fail "the link or the permissions are lost"
long_name=$(printf '%0255d' 0)
ln -sfn "$long_name" link
(umask 027 && exits 0 run "${short[@]}" --trace link)
same kept.jsonl "$long_name"
[[ -L link && $(stat -c %a "$long_name") == 640 ]] || fail "the link or the umask is lost"

# What is open already is added to, under any name.
exits 0 run "${short[@]}"
cat kept.jsonl out >both
for name in - /dev/stdout /dev/fd/1 out; do
  exits 0 run "${short[@]}" --trace "$name"
  same both out
done
echo old >log
exits 0 run "${short[@]}" --trace /dev/fd/3 3>>log
same log <(echo old && cat kept.jsonl)

# A closed pipe: its reader has gone before the program starts.
exec {pipe}> >(true)
wait $!
status=0
"$SCALERACE" run waves.yaml --html whole.html 1>&"$pipe" 2>err || status=$?
[[ $status == 2 && ! -s err ]] || fail "a closed pipe gave exit $status, or a message"
has whole.html '</html>'
status=0
"$SCALERACE" run waves.yaml --trace - --html never.html 1>&"$pipe" 2>err || status=$?
[[ $status == 2 && ! -s err && ! -e never.html ]] || fail "a trace into a closed pipe gave exit $status, or went on"

wait_for_threads() {
  until [[ $(find "/proc/$1/task" -mindepth 1 -maxdepth 1 | wc -l) -gt 2 || ! -d /proc/$1 ]]; do sleep 0.02; done
}

# stop_with SIGNAL CODE: signals a long batch once it has threads, and so has begun.
stop_with() {
  "$SCALERACE" test waves.yaml --seeds 1000000 --jobs 3 --junit kept.xml >out 2>err &
  local pid=$! status=0
  wait_for_threads "$pid"
  kill "-$1" "$pid"
  wait "$pid" || status=$?
  [[ $status == "$2" ]] || fail "SIG$1 gave exit $status"
  no_drafts
}
echo old >kept.xml
stop_with TERM 143
has kept.xml old
stop_with HUP 129
has kept.xml old
stop_with ABRT 3
has err 'which replays it: scalerace test waves.yaml --seeds 1000000'
has kept.xml old
stop_with INT 130
has out '1 not finished'
has err 'interrupted'
has kept.xml '</testsuites>'
has err 'only the runs that had finished are reported'

# What prints nothing after Ctrl-C says so.
for command in 'diff --base deploy --head deploy' 'test waves.yaml --shard 0/2'; do
  read -ra words <<<"$command"
  "$SCALERACE" "${words[@]}" --seeds 1000000 --jobs 3 >out 2>err &
  wait_for_threads $!
  kill -INT $!
  wait $! && fail "an interrupted $command passed"
  [[ ! -s out ]] || fail "an interrupted $command printed a result"
  has err 'interrupted: nothing is reported'
done

# Ctrl-C in a single run, once its trace has begun.
echo old >kept.jsonl
"$SCALERACE" run waves.yaml --set duration=366d --trace kept.jsonl >out 2>err &
until [[ -n $(find . -name '*.part' -size +0) || ! -d /proc/$! ]]; do sleep 0.02; done
kill -INT $!
wait $! && fail "an interrupted run passed"
[[ $(<kept.jsonl) == old ]] || fail "an interrupted run harmed the old file"
no_drafts

# Users' text stays text everywhere.
hostile='"</script>|]]>\e[31m;=x"'
names=(--set 'name="</script>|]]>"' --set "cases.0.name=$hostile" --set "description=$hostile")
for format in text markdown json; do
  exits 1 run lost-reply.yaml "${names[@]}" --format "$format" --html page.html
  lacks out $'\e'
  lacks page.html '</script>|'
  exits 0 test lost-reply.yaml "${names[@]}" --seeds 1 --format "$format" --junit junit.xml
  lacks out $'\e'
  [[ $format != markdown ]] || has out '| &lt;/script>\|\]\]>\\x1b\[31m;=x (naive) |'
done
has junit.xml 'name="&lt;/script&gt;|]]&gt;\x1b[31m;=x"'
exits 2 run $'\e[31m.yaml'
lacks err $'\e'
exits 0 sweep waves.yaml --vary 'description==cmd|x,+1+cmd' --seeds 1 --format csv
has out '+1+cmd'
! grep -qE '^"?[=+@-]' out || fail "a cell begins like a formula"

# Nor does a CI system take it for a command.
cat >commands.yaml <<'YAML'
duration: 5m
nodeGroups: [{name: a, min: 1, max: 9, node: {cpu: 4, memory: 16Gi}}]
workloads: [{name: "::error::x", requests: {cpu: 3}}, {name: "##[error]y ##vso[z]", requests: {cpu: 9}}]
events: [{at: 1m, do: scale, workload: "::error::x", replicas: 3}]
YAML
for command in 'explain --at 90s' run show 'sweep --vary description="::a" --seeds 1'; do
  read -ra words <<<"$command"
  for format in text markdown json csv; do
    "$SCALERACE" "${words[@]}" commands.yaml --format $format >out 2>err || true
    ! grep -E '^ *::|##[a-z]*\[' out err || fail "$command --format $format prints a command to CI"
  done
done
exits 0 explain commands.yaml --at 90s
has out 'error::x'
