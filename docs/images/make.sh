#!/usr/bin/env bash
# Makes the README's picture. Needs chromium, and the program in $SCALERACE or at build/scalerace.
set -euo pipefail
images=$(dirname "$(realpath "$0")")
# shellcheck source=docs/images/chromium.sh
source "$images/chromium.sh"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"${SCALERACE:-$images/../../build/scalerace}" run double-scale-down --policy naive \
  --html "$scratch/page.html" >/dev/null || [[ $? == 1 ]]
# The picture ends with the first figure. The window has to be as high as that, so the page is asked first.
cat >>"$scratch/page.html" <<'HTML'
<style>.controls, .theme, .incident > table, main > section ~ * { display: none } body { padding-bottom: 0 }</style>
<script>document.title = `height ${Math.ceil(document.body.getBoundingClientRect().bottom) + 12}`</script>
HTML
width=1200
height=$(headless_chromium "$scratch/profile" --window-size=$width,800 --dump-dom "file://$scratch/page.html" 2>/dev/null |
  sed -n 's/.*<title>height \([0-9]*\)<.*/\1/p')
headless_chromium "$scratch/profile" "--window-size=$width,$height" \
  "--screenshot=$images/double-scale-down.png" "file://$scratch/page.html"
