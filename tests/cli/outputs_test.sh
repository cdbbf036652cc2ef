#!/bin/bash
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

no_drafts() { [[ -z $(find . -name '*.part') ]] || fail "a half-written file is left"; }

# A full disk and a path that cannot be written.
for option in --html --trace; do
  exits 2 run waves.yaml "$option" /dev/full
  has err '/dev/full: cannot be written'
  exits 2 run waves.yaml "$option" missing/file
  has err 'missing/file: cannot be written: No such file or directory'
done
exits 2 test waves.yaml --junit deploy
"$SCALERACE" run waves.yaml >/dev/full 2>err && fail "a lost result passed"
has err 'standard output: cannot be written: No space left on device'

# A write that fails half-way leaves the old file as it was.
echo old >kept
(ulimit -f 1 && exits 2 run waves.yaml --trace kept)
has kept old
no_drafts

# A file that is replaced keeps its permissions, and a link to it stays a link.
chmod 600 kept
ln -s kept link
exits 0 run waves.yaml --trace link
has kept '"record":"header"'
[[ -L link && $(stat -c %a kept) == 600 ]] || fail "the link or the permissions are lost"

# A closed pipe: its reader has gone before the program starts.
exec {pipe}> >(true)
wait $!
status=0
"$SCALERACE" run waves.yaml --html whole.html 1>&"$pipe" 2>err || status=$?
[[ $status == 2 && ! -s err ]] || fail "a closed pipe gave exit $status, or a message"
has whole.html '</html>'

# stop_with SIGNAL CODE: signals a long batch once it has threads, and so has begun.
stop_with() {
  "$SCALERACE" test waves.yaml --seeds 1000000 --jobs 3 --junit kept >out 2>err &
  local pid=$! status=0
  until [[ $(find "/proc/$pid/task" -mindepth 1 -maxdepth 1 | wc -l) -gt 2 || ! -d /proc/$pid ]]; do sleep 0.02; done
  kill "-$1" "$pid"
  wait "$pid" || status=$?
  [[ $status == "$2" ]] || fail "SIG$1 gave exit $status"
  no_drafts
}
echo old >kept
stop_with TERM 143
has kept old
stop_with ABRT 3
has err 'which replays it: scalerace test waves.yaml --seeds 1000000'
has kept old
stop_with INT 130
has out '1 not finished'
has err 'interrupted'
has kept '</testsuites>'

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
