#!/bin/bash
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# shard N ARGUMENTS...: writes shard-0.json and the others.
shard() {
  rm -f shard-*.json
  for ((index = 0; index < $1; ++index)); do
    exits 0 "${@:2}" --shard "$index/$1" --jobs $((index % 2 + 1))
    mv out "shard-$index.json"
  done
}

# merges_alike N CODE FILE_OPTION FORMATS ARGUMENTS...
merges_alike() {
  local count=$1 code=$2 option=$3 formats=$4 format
  local ending=html
  [[ $option == --html ]] || ending=xml
  shift 4
  shard "$count" "$@"
  for format in $formats; do
    exits "$code" "$@" --format "$format" "$option" "whole.$ending"
    mv out whole
    exits "$code" merge shard-[1-9].json shard-0.json --format "$format" "$option" "merged.$ending"
    same whole out
    same "whole.$ending" "merged.$ending"
  done
}
merges_alike 3 0 --html 'text markdown json' compare lost-reply.yaml --policy naive --policy intent-ledger --seeds 2
merges_alike 2 1 --junit 'text markdown json' test lost-reply.yaml waves.yaml --policy intent-ledger
sweep=(sweep waves.yaml --vary 'autoscaler.flags.scale-down-unneeded-time=1m,15m' --require 'pendingP99 < 1m')
merges_alike 3 0 --html 'text markdown json csv' "${sweep[@]}" --seeds 2

# As PowerShell's > saves it, and as Notepad does.
exits 0 merge shard-*.json
mv out whole
sed 's/$/\r/' shard-0.json | iconv -t UTF-16 >0.json
{ printf '\xef\xbb\xbf' && cat shard-1.json; } >1.json
exits 0 merge - 1.json shard-2.json <0.json
same whole out

exits 2 merge shard-0.json shard-2.json
has err 'shard 1/3 is missing'
cp shard-1.json again.json
exits 2 merge shard-*.json again.json
has err 'again.json: shard 1/3 is given twice'

# refuses_as_last MESSAGE: bad.json stands in for the last shard.
refuses_as_last() {
  exits 2 merge bad.json shard-0.json shard-1.json
  has err "bad.json: $1"
}
"$SCALERACE" "${sweep[@]}" --seeds 2 --set nodeGroups.a.max=9 --shard 2/3 >bad.json
refuses_as_last 'this shard is of another job'
sed 's/^{"version":1/{"version":2/' shard-2.json >bad.json
refuses_as_last 'this shard has version 2'
sed 's/"runs":1/"runs":2/' shard-2.json >bad.json
refuses_as_last 'this shard was changed'
jq -S . shard-2.json >bad.json
refuses_as_last 'this shard was changed'
has err 'The order of its keys matters'
head -c 200 shard-2.json >bad.json
refuses_as_last 'this shard is cut short'
: >bad.json
refuses_as_last 'this shard is empty'
cat shard-2.json shard-2.json >bad.json
exits 2 merge bad.json
has err 'bad.json:2: this is not a shard: it is not JSON'
"$SCALERACE" run waves.yaml --format json >bad.json
refuses_as_last 'this is not a shard'
exits 2 merge shard-*.json --junit junit.xml
exits 2 "${sweep[@]}" --shard 0/2 --html page.html
