#!/usr/bin/env bash
# Each layer includes only itself and those before it in CMakeLists.txt. With one include root, the compiler
# does not enforce that.
set -euo pipefail

read -ra layers <<<"$(sed -n '/^set(SCALERACE_LAYERS/,/)/p' CMakeLists.txt | tail -n +2 | tr -d ')' | tr '\n' ' ')"
((${#layers[@]} > 10))
status=0
for index in "${!layers[@]}"; do
  for later in "${layers[@]:index+1}"; do
    if grep -rn "#include \"$later/" "${layers[index]}"; then status=1; fi
  done
done

# Checks judge logs too, so they may know records and settings, but no model and no policy.
if grep -rnE '#include "(policies|models/(api|cluster|autoscaler|mcm|asg|hpa))/' checks |
  grep -vE '/(settings|releases)\.h"'; then status=1; fi
exit "$status"
