#!/bin/bash
# Takes every command that has threads through $SCALERACE, which `./dev threads` builds with ThreadSanitizer.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh
export TSAN_OPTIONS='halt_on_error=1 exitcode=66' SCALERACE_POLICY_TIMEOUT=1m

cp "$root"/docs/samples/{from-series.yaml,cpu.csv,ledger_policy.py} .
cp -R deploy changed
sed -i 's/scaleDownUnneededTime: 10m/scaleDownUnneededTime: 9m/' changed/shoot.yaml
program='exec:python3 ledger_policy.py'
jobs=(--jobs 4)

exits 1 run lost-reply.yaml --seeds 8 "${jobs[@]}"
exits 0 compare lost-reply.yaml --policy naive --policy "$program" --seeds 6 --html page.html "${jobs[@]}"
exits 0 test lost-reply.yaml waves.yaml --seeds 4 --junit junit.xml "${jobs[@]}"
exits 1 explore lost-reply.yaml --runs 24 "${jobs[@]}"
exits 0 sweep from-series.yaml --vary "workloads.web.replicas=$(seq -s, 12)" --seeds 1 --set duration=5m "${jobs[@]}"
exits 0 sweep waves.yaml -f deploy/web.yaml --vary "nodeGroups.a.max=$(seq -s, 9 20)" --seeds 1 --set duration=5m "${jobs[@]}"
exits 0 diff --base deploy --head changed --seeds 2 "${jobs[@]}"

# A program that fails in several threads at once.
exits 2 run lost-reply.yaml --seeds 8 "${jobs[@]}" \
  --policy "exec:read -r _; echo '{\"version\": 1, \"decisions\": [\"upcoming\"]}'"

# interrupt ARGUMENTS...: Ctrl-C once the batch has its threads.
interrupt() {
  "$SCALERACE" "$@" "${jobs[@]}" >out 2>err &
  local status=0
  until [[ $(find "/proc/$!/task" -mindepth 1 -maxdepth 1 | wc -l) -gt 4 || ! -d /proc/$! ]]; do sleep 0.05; done
  kill -INT $!
  wait $! || status=$?
  [[ $status == 130 ]] || fail "an interrupt of $* gave exit $status"
}
interrupt test waves.yaml --seeds 1000000 --junit junit.xml
interrupt explore lost-reply.yaml --runs 1000000
interrupt compare lost-reply.yaml --policy naive --policy "$program" --seeds 1000000
echo "ThreadSanitizer reported nothing."
