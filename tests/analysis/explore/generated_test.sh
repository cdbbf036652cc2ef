#!/bin/bash
# A search without a scenario, and one against a baseline, from outside.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh
holds() { jq -e "$1" out >/dev/null || fail "the result does not have $1"; }

# The cluster is shrunk too, and each finding replays.
search=(explore --runs 20 --seed 1 --provider mcm --faults api-fault --set autoscaler.version=1.30.1 --set mcm.version=0.55.1)
exits 1 "${search[@]}" --format json
holds '.clusters == 2'
mv out whole.json
for file in findings/*.yaml; do
  exits 1 run "$file"
  has "$file" 'version: 1.30.1'
  (($(grep -vc '^ *#' "$file") < 30)) || fail "$file is not small"
done
exits 0 test findings
mv findings whole
for index in 0 1; do
  exits 0 "${search[@]}" --shard "$index/2"
  mv out "shard-$index.json"
done
exits 1 merge shard-1.json shard-0.json --format json
same out whole.json
diff -r findings whole
rm -r findings

# What the baseline suffers too is set apart, and is no finding.
exits 0 explore lost-reply --runs 10 --policy stock+clamp-to-min --baseline stock --format json
holds '.findings == [] and .baseline == "stock" and any(.setApart[]; .check == "double-scale-down")'
[[ ! -e findings ]] || fail "a finding was written"
exits 1 explore lost-reply --runs 10 --policy stock --baseline intent-ledger
has out 'compared with intent-ledger'

# A candidate's finding fails until the candidate is fixed.
rm -r findings
exits 1 explore lost-reply --runs 1 --policy candidate --candidate naive
has out '--candidate naive'
exits 1 test findings --candidate naive
exits 0 test findings --candidate intent-ledger

exits 2 explore --baseline stock
has err 'nothing could be found'
exits 2 explore --policy naive --baseline stok
has err '--baseline'
exits 2 explore --provider aws
has err 'aws-asg'
exits 2 explore lost-reply --provider mcm
exits 2 explore --match
