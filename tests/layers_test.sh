#!/usr/bin/env bash
# Each layer includes only itself and those before it in CMakeLists.txt. With one include root, the compiler
# does not enforce that.
set -euo pipefail

mapfile -t controllers < <(printf '%s\n' models/* | grep -vE '^models/(objects|api|cluster|common|all)$')
listed=$(sed -n '/^set(SCALERACE_LAYERS/,/)/p' CMakeLists.txt | tail -n +2 | tr -d ')' | tr '\n' ' ')
read -ra layers <<<"${listed/\$\{controllers\}/${controllers[*]}}"
((${#layers[@]} > 15 && ${#controllers[@]} > 3))
status=0

# forbid FOLDER OTHER...
forbid() {
  local other
  for other in "${@:2}"; do
    if [[ $other != "$1" ]] && grep -rn "#include \"$other/" "$1"; then status=1; fi
  done
}

for index in "${!layers[@]}"; do forbid "${layers[index]}" "${layers[@]:index+1}"; done

# Controllers meet only through the API, and only the importers and `record` know them by name.
for folder in "${controllers[@]}" models/all policies scenarios running analysis reports cli library; do
  forbid "$folder" "${controllers[@]}"
done

# Checks judge logs too, so they know nothing of the simulation.
forbid checks models/api models/cluster
exit "$status"
