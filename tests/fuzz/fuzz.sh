#!/usr/bin/env bash
# usage: fuzz.sh FUZZER SCALERACE FOLDER SECONDS [TARGET...]
# Fuzzes each target for SECONDS of CPU time, going on past crashes. FOLDER/TARGET keeps the corpus, the log
# and the inputs that found faults; a later call goes on from that corpus. Exits with 1 if there are faults.
set -euo pipefail
fuzzer=$1 scalerace=$2 folder=$3 seconds=$4
shift 4
(($# > 0)) || set -- scenario set duration quantity manifests terraform series logs protocol shard

# round TARGET SECONDS: fuzzes until it crashes or has had that much CPU time, and prints how much it had.
round() {
  local work=$folder/$1 used=0 now
  FUZZ_TARGET=$1 FUZZ_FAULTS=$work/faults "$fuzzer" "$work/corpus" "tests/fuzz/corpus/$1" -dict="$work/words" \
    -artifact_prefix="$work/faults/" -max_len=32768 -timeout=60 -report_slow_units=60 -rss_limit_mb=2048 \
    -entropic_scale_per_exec_time=1 -print_final_stats=1 -print_funcs=0 >>"$work/log" 2>&1 &
  # libFuzzer's own limit is on wall time.
  while now=$(ps -o cputimes= -p $!); do
    used=$now
    ((used < $2)) || kill -USR1 $!
    sleep 1
  done
  echo "$used"
}

status=0
for target in "$@"; do
  work=$folder/$target
  [[ -f $work/words ]] || bash tests/fuzz/seed.sh "$scalerace" "$target" "$work"
  mkdir -p "$work/faults"
  : >"$work/log"
  # Past so many crashes, they are the same few again and again.
  for ((spent = 0, rounds = 0; spent < seconds && rounds < 30; ++rounds)); do
    spent=$((spent + $(round "$target" $((seconds - spent)))))
  done
  runs=$(awk '/number_of_executed_units/ { runs += $2 } END { print runs + 0 }' "$work/log")
  faults=$(find "$work/faults" -type f | wc -l)
  echo "$target: $spent CPU seconds, $runs inputs, $faults in $work/faults"
  ((faults == 0 && runs > 0)) || status=1
done
exit "$status"
