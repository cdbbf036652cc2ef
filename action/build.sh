#!/bin/bash
# usage: build.sh key|build. Names the cache entry of the action's program, or builds that program.
set -euo pipefail

source_folder=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
program_folder=$RUNNER_TEMP/scalerace-program

# A tag or a branch can move, so the key follows the files. The program needs its system's C library.
write_key() {
  local system digest
  # shellcheck source=/dev/null
  system=$(source /etc/os-release && echo "$ID-$VERSION_ID")
  digest=$(cd "$source_folder" &&
    find . \( -name '.?*' -o -path './build*' -o -path ./docs -o -path ./tests \) -prune -o -type f -print0 |
    LC_ALL=C sort -z | xargs -0 sha256sum | sha256sum)
  echo "key=scalerace-$system-$(uname -m)-${digest:0:16}" >>"$GITHUB_OUTPUT"
}

# The libraries go beside the program, so that a run with the cache installs nothing.
pack() {
  install -D "$1" "$program_folder/bin/scalerace"
  ldd "$1" | awk '$2 == "=>" && $1 !~ /^lib(c|m|gcc_s|stdc\+\+)\.so/ { print $3 }' |
    xargs -r install -D -t "$program_folder/lib"
}

build() {
  local as_root=() folder=$RUNNER_TEMP/scalerace-build
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update
  "${as_root[@]}" apt-get install -y cmake g++ make pkg-config libboost-graph-dev libcli11-dev libfmt-dev \
    libhowardhinnant-date-dev libre2-dev libssl-dev libyaml-dev nlohmann-json3-dev zlib1g-dev
  cmake -S "$source_folder" -B "$folder"
  cmake --build "$folder" --target scalerace --parallel "$(nproc)"
  pack "$folder/scalerace"
}

if [[ $1 == key ]]; then write_key; else build; fi
