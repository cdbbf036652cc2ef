#!/usr/bin/env bash
# Each folder of tests/cases holds a scenario whose cases say what the real controllers do.
set -euo pipefail

status=0
for folder in tests/cases/*/; do
  "$SCALERACE" test "$folder" || status=1
done
exit "$status"
