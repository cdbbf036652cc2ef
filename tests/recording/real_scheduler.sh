#!/usr/bin/env bash
# real_scheduler.sh [CLUSTERS [FIRST_SEED]] holds the model's filters against the real kube-scheduler in $PROGRAMS,
# on generated clusters. Up to 25 share one recording, which takes about a minute and a half.
clusters=${1:-200}
first=${2:-1}
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

differences=0
for ((done = 0; done < clusters; done += 25)); do
  count=$((clusters - done < 25 ? clusters - done : 25))
  python3 "$root/tests/recording/random_placement.py" $((first + done)) $count >clusters.json
  "$SCALERACE" record clusters.json --programs "$PROGRAMS" --out recordings --format json >out 2>err || [[ $? == 1 ]] ||
    fail 'the recording failed'
  jq -r --arg seeds "$((first + done)) to $((first + done + count - 1))" '.model.placement |
    "Clusters \($seeds): \(.bindings) bindings, \(.pendingPods) pods pending, \(.differences | length) differences", .differences[]' out
  [[ $(jq .model.placement.bindings out) -gt 0 ]] || fail 'no pod was bound'
  differences=$((differences + $(jq '.model.placement.differences | length' out)))
done
((differences == 0))
