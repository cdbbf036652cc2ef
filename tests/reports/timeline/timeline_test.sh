#!/bin/bash
# The timeline command from outside: its inputs, formats and exit codes.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
logs=docs/samples/incident

fail() {
  echo "FAILED: $1" >&2
  exit 1
}
has() { grep -qF -- "$2" "$1" || fail "$1 lacks $2"; }
lacks() { ! grep -qF -- "$2" "$1" || fail "$1 has $2"; }
refuses() {
  local code=0
  "$SCALERACE" timeline "$@" >/dev/null 2>"$scratch/error" || code=$?
  [ "$code" = 2 ] || fail "timeline $* gave exit $code"
}

# The order of the files changes nothing, and standard input takes gzip too.
"$SCALERACE" timeline $logs/ca.log.gz $logs/mcm.log.gz --format json >"$scratch/one"
"$SCALERACE" timeline $logs/mcm.log.gz $logs/ca.log.gz --format json | cmp - "$scratch/one"
cat $logs/mcm.log.gz $logs/ca.log.gz | "$SCALERACE" timeline - --format json >"$scratch/piped"
diff <(grep nodeGroups "$scratch/one") <(grep nodeGroups "$scratch/piped")
for field in '"start": "2026-12-25T10:30:24.271999Z"' '"check": "double-scale-down"' '"evidence": "seen"' \
  '"file": "docs/samples/incident/ca.log.gz"' '"unreadLines": 0'; do
  has "$scratch/one" "$field"
done

# Names and unread lines stay text.
name=$'a</script>|]]>\e[31m'
printf 'I0314 09:00:01.000000 1 a.go:1] Final scale-up plan: [{%s 1->2 (max: 6)}]\n<b>\e[2J|\n' "${name#*/}" >"$scratch/odd"
printf 'I0314 09:00:02.000000 1 a.go:1] Failed to scale up: %s\n' "$name" >>"$scratch/odd"
for format in text markdown json; do
  "$SCALERACE" timeline "$scratch/odd" --unread --format $format --html "$scratch/page.html" \
    --to-scenario "$scratch/odd.yaml" >"$scratch/$format"
  has "$scratch/$format" '2J'
  lacks "$scratch/$format" $'\e'
done
lacks "$scratch/markdown" 'a</script>|'
lacks "$scratch/page.html" 'a</script>'
lacks "$scratch/odd.yaml" $'\e'
"$SCALERACE" show "$scratch/odd.yaml" >/dev/null

guess() { "$SCALERACE" timeline $logs --to-scenario "$scratch/guess.yaml" >/dev/null 2>"$scratch/error"; }
rm -f "$scratch/guess.yaml"
guess

# A scenario that passes a limit is written, with the line to edit.
lacks "$scratch/error" 'before you replay'
past_limit() {
  rm -f "$scratch/past.yaml"
  "$SCALERACE" timeline - --to-scenario "$scratch/past.yaml" >"$scratch/report" 2>"$scratch/error"
  lacks "$scratch/report" Replay
  has "$scratch/error" "edit the scenario before you replay it: $scratch/past.yaml:$1"
  has "$scratch/error" "the limit of $2"
}
asg='a.go:1] Updated ASG cache for a. min/max/current is'
past_limit '' 100000 <<<"I0314 09:00:00.0 1 $asg 1/999999/999999"
for year in 2023 2024; do
  echo "$year-03-14T09:00:00Z I0314 09:00:00.0 1 $asg 1/9/2"
done | past_limit 5 366d

# The headline names a log that is missing, with or without a violation.
"$SCALERACE" timeline $logs/mcm.log.gz --format markdown --html "$scratch/page.html" >"$scratch/report"
has "$scratch/report" "## No violation found, but double-scale-down and 5 more checks cannot be judged: add the autoscaler's log"
has "$scratch/report" '- double-scale-down, wrong-node-removed,'
has "$scratch/page.html" "<td class='who'>unknown<"
"$SCALERACE" timeline $logs/ca.log.gz --format markdown >"$scratch/report"
has "$scratch/report" "(seen); wrong-node-removed cannot be judged: add the log of MCM's manager"

# MCM's delay is among the causes, though its line comes after the violation.
"$SCALERACE" timeline $logs --html "$scratch/page.html" >"$scratch/report"
sed '/^Also:/,$d' "$scratch/report" >"$scratch/causes"
has "$scratch/causes" 'worker-a-z1 34.1s after it'
lacks "$scratch/causes" 'cannot be judged'
has "$scratch/page.html" "<span class='number violates'>4</span>"
has "$scratch/page.html" "<span class='number'>5</span>10:31:38.6</td><td class='who'>mcm<"

# A refusal names the forms, and leaves no file.
echo hello >"$scratch/notes"
refuses "$scratch/notes" --to-scenario "$scratch/never.yaml"
has "$scratch/error" 'klog'
[ ! -e "$scratch/never.yaml" ] || fail "a refusal left a scenario"
refuses $logs --tz Mars/Olympus
refuses $logs --year 24
refuses $logs --to-scenario "$scratch/no/such/folder.yaml"
