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
  "$SCALERACE" timeline "$scratch/odd" --unread --format $format --html "$scratch/page" \
    --to-scenario "$scratch/odd.yaml" >"$scratch/$format"
  has "$scratch/$format" '2J'
  lacks "$scratch/$format" $'\e'
done
lacks "$scratch/markdown" 'a</script>|'
lacks "$scratch/page" 'a</script>'
lacks "$scratch/odd.yaml" $'\e'
"$SCALERACE" show "$scratch/odd.yaml" >/dev/null

# A refusal names the forms, and leaves no file.
echo hello >"$scratch/notes"
refuses "$scratch/notes" --to-scenario "$scratch/never.yaml"
has "$scratch/error" 'klog'
[ ! -e "$scratch/never.yaml" ] || fail "a refusal left a scenario"
refuses $logs --tz Mars/Olympus
refuses $logs --year 24
refuses $logs --to-scenario "$scratch/no/such/folder.yaml"
