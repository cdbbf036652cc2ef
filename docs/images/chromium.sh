# shellcheck shell=bash

# headless_chromium PROFILE_FOLDER ARGUMENT...: Chromium without a window, and without calls to its makers.
headless_chromium() {
  local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --hide-scrollbars "--user-data-dir=$1")
  shift
  # As root it will not start otherwise.
  if [[ $EUID == 0 ]]; then flags+=(--no-sandbox); fi
  timeout 120 chromium "${flags[@]}" "$@"
}
