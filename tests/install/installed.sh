# shellcheck shell=bash
# What an installation must do, however it got there. These need no source tree.

# runs_incidents PROGRAM: each incident's bug shows, and its fix holds.
runs_incidents() {
  local incident status
  for incident in double-scale-down overprovisioning delay-after-delete placeholder-deadlock hpa-min-replicas; do
    status=0
    "$1" run "$incident" --policy naive >/dev/null || status=$?
    ((status == 1)) || return 1
    "$1" test "$incident" --seeds 1 >/dev/null || return 1
  done
  echo "$1 runs all five incidents"
}

# runs_example FOLDER: the two programs of docs/library, as built there.
runs_example() {
  "$1/prove" | diff - <(
    echo 'naive: 3 evictions, target 3 6 3 0'
    printf '  %s\n' double-scale-down below-min-size wrong-node-removed
    echo 'naive+count-once: 0 evictions, target 3 6 3'
  ) || return 1
  [[ $("$1/my-scalerace" compare double-scale-down --policy naive --policy naive+count-once --seeds 2) == \
    'No violation under naive+count-once; naive violates a check'* ]] || return 1
  echo "the programs in $1 fix the double scale-down"
}

# builds_example PREFIX FOLDER: find_package builds the example that was installed there.
builds_example() {
  cmake -S "$1/share/doc/scalerace/docs/library" -B "$2" -DCMAKE_PREFIX_PATH="$1" \
    -DCMAKE_CXX_FLAGS='-Wall -Wextra -Wno-missing-field-initializers -Wpedantic -Wconversion -Werror' >/dev/null &&
    cmake --build "$2" >/dev/null && runs_example "$2"
}
