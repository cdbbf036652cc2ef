#!/usr/bin/env bash
# promised.txt has every command, option, exit code, name and field that a release has offered. A line goes only
# with an upgrade step in CHANGELOG.md. With SCALERACE_WRITE_DOCS=1 this adds what is new.
# shellcheck source=tests/compatibility/samples.sh
source tests/compatibility/samples.sh
set -euo pipefail
export LC_ALL=C
list=tests/compatibility/promised.txt

# Sorted lines, and each again without its type: a field that has only been seen as null is listed so.
with_untyped() { sed 'p; s/: [a-z]*$//' | sort -u; }

# require_all WANTED PRESENT COMPLAINT
require_all() {
  local lacking
  lacking=$(comm -23 <(sort -u <<<"$1") <(with_untyped <<<"$2"))
  [[ -z $lacking ]] || { printf '%s\n%s\n' "$3" "$lacking" && exit 1; }
}

offered=$(bash tests/compatibility/offered.sh)
if [[ -n ${SCALERACE_WRITE_DOCS:-} ]]; then sort -u -o $list $list - <<<"$offered"; fi
promised=$(<$list)

require_all "$promised" "$offered" 'These were promised, and are no longer offered:'
require_all "$(fields_of tests/compatibility/v1/{results,shards}/*)" "$promised" "The samples have these, and $list has lost them:"
require_all "$offered" "$promised" 'These are new. To promise them for ever, run this test with SCALERACE_WRITE_DOCS=1:'
