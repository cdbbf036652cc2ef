#!/usr/bin/env bash
# Opens each kind of page in Chromium, as wide as a laptop and as a phone, with probe.js appended. Then
# controls.py works the controls with a mouse, keys and fingers.
set -euo pipefail
if [[ -n ${SCALERACE_SKIP_BROWSER:-} ]] || ! command -v chromium >/dev/null; then exit 77; fi
# shellcheck source=docs/images/chromium.sh
source docs/images/chromium.sh
here=tests/reports/html
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

frames=0
page() {
  local file=$1.html width
  shift
  "$SCALERACE" "$@" --html "$scratch/$file" >/dev/null || [[ $? == 1 ]]
  echo "<script>$(cat $here/probe.js)</script>" >>"$scratch/$file"
  for width in 1280 360; do
    echo "<iframe src='$file' width='$width' height='800'></iframe>" >>"$scratch/all.html"
    frames=$((frames + 1))
  done
}

page incident run double-scale-down --policy naive
page crowded run $here/crowded.yaml
page compare compare $here/crowded.yaml --policy naive --policy intent-ledger --seeds 1
page timeline timeline docs/samples/incident/*.log.gz
page sweep sweep $here/crowded.yaml --seeds 1 --vary autoscaler.flags.scale-down-unneeded-time=10s,30s,2m,5m \
  --vary 'description=<img src=x>,plain' --require 'evictions < 1'

# The page's own policy makes any attempt at a request a console error too.
headless_chromium "$scratch/profile" --enable-logging=stderr --dump-dom "file://$scratch/all.html" \
  >/dev/null 2>"$scratch/log"
grep ':CONSOLE' "$scratch/log" >"$scratch/console" || cat "$scratch/log"
if grep -v '"probed at ' "$scratch/console"; then exit 1; fi
[[ $(grep -c '"probed at ' "$scratch/console") == "$frames" ]]
grep -qF '"probed at 360px: </title></script><img src=x onerror=console.error(1)> scalerace run"' "$scratch/console"

python3 -B $here/controls.py "$scratch"
