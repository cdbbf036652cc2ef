#!/bin/bash
# The scenario that `timeline` writes has no cure that only moves a write out of the fault's way.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

exits 0 timeline "$root/tests/analysis/prevent/logs/2025-lost-reply" --year 2026 --to-scenario incident.yaml
has incident.yaml 'only: target-lowered'
exits 0 test incident.yaml
exits 1 sweep incident.yaml --vary autoscaler.flags.scan-interval=2s,10s,30s,2m --seeds 3
[[ $(grep -c '3 of 3' out) == 4 ]] || fail "a scan interval passes for a cure"

# The run goes on after the logs, and that part is not compared with them.
sed -i 's/^events:$/&\n  - {at: 5m, do: resize, nodeGroup: worker-a-z1, size: 9}/' incident.yaml
exits 0 test incident.yaml
exits 1 test incident.yaml --set observed.until=10m
