# shellcheck shell=bash
# What the end-to-end scripts share. They run in a scratch folder, with the project in $root.
set -euo pipefail

root=$PWD
SCALERACE=$(realpath "$SCALERACE")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -R "$root/tests/cli/data/." "$root/docs/samples/deploy" "$scratch"
cd "$scratch"

fail() {
  echo "FAILED at line ${BASH_LINENO[-2]}: $*"
  tail -n 60 out err
  exit 1
}

# exits CODE ARGUMENTS...: runs scalerace into the files `out` and `err`.
exits() {
  local wanted=$1 status=0
  shift
  "$SCALERACE" "$@" >out 2>err || status=$?
  [[ $status == "$wanted" ]] || fail "scalerace $* exited with $status, not $wanted"
}

# has FILE TEXT, lacks FILE TEXT and matches FILE REGEX.
has() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"; }
lacks() { ! grep -qF -- "$2" "$1" || fail "$1 has: $2"; }
matches() { grep -qE -- "$2" "$1" || fail "nothing in $1 matches: $2"; }
same() { cmp "$1" "$2" || fail "$1 and $2 differ"; }
