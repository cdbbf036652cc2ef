#!/bin/bash
# A replay runs as printed or says why it cannot, and no output holds the values of a command's environment.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# replays CODE: the last report's command runs as printed.
replays() {
  local line
  line=$(sed -n 's/^Replay[a-z ]*: scalerace //p' out | head -n 1)
  [[ -n $line && $line != *'cannot run'* ]] || fail "there is no command to replay"
  eval "exits $1 $line"
}
cp lost-reply.yaml ./-odd\ name.yaml
exits 1 run -- '-odd name.yaml'
replays 1
exits 1 test lost-reply.yaml --policy intent-ledger
replays 0
exits 0 sweep waves.yaml --vary 'api.latency={min: 1ms, max: 9ms},1s' --seeds 1
replays 0

exits 0 run - <waves.yaml
has out '# cannot run as printed: give it the same standard input again'
exits 0 run <(cat waves.yaml) --format json
has out '# cannot run as printed: a pipe was used'
{ cat waves.yaml && echo 'manifests: [/dev/stdin]'; } >piped.yaml
exits 0 run piped.yaml <deploy/web.yaml
has out '# cannot run as printed: a pipe was used'
mkfifo pipe
cat deploy/web.yaml >pipe &
exits 0 run waves.yaml -f pipe --format markdown
has out '# cannot run as printed: a pipe was used'

cp "$root/docs/samples/ledger_policy.py" .
# The program gets the value all the same.
# shellcheck disable=SC2016
policy='exec:TOKEN="s3 cret" sh -c '\''test "${#TOKEN}" -eq 7 && exec python3 ledger_policy.py'\'
mkdir written
say() { "$SCALERACE" "$@" >>written/said 2>&1 || true; }
for format in text markdown json; do
  say run lost-reply.yaml --policy "$policy" --format $format --html written/run.html --trace written/trace.jsonl
  say test lost-reply.yaml --policy "$policy" --seeds 1 --format $format --junit written/results.xml
done
say compare waves.yaml --policy candidate --candidate "naive+$policy" --seeds 1 --html written/compare.html
say sweep waves.yaml --vary nodeGroups.a.max=9 --policy "$policy" --seeds 1 --shard 0/1
say explain waves.yaml --policy "$policy"
say explore lost-reply.yaml --policy "exec:TOKEN=s3cret sh $root/tests/running/exec/always.sh '' null" --runs 1 --out written
say run waves.yaml --policy 'exec:TOKEN=s3cret false'
say run waves.yaml --policy 'TOKEN=s3cret false'
say run waves.yaml 'exec:TOKEN=s3cret false'
say run waves.yaml --set 'policy=exec:TOKEN=s3cret false'
say sweep waves.yaml --vary 'policy=naive,exec:TOKEN=s3cret false'
! grep -r cret written || fail "a value of the environment is written"
has written/said '# cannot run as printed: put back each hidden value'
has written/results.xml 'TOKEN=***'
has written/trace.jsonl 'TOKEN=***'
exits 2 run waves.yaml --policy 'exec:TOKEN=*** true'
has err 'Put the value back'

# Shards whose commands differ only in a hidden value are of different jobs.
for index in 0 1; do
  "$SCALERACE" test waves.yaml --seeds 2 --policy "exec:N=$index python3 ledger_policy.py" --shard $index/2 >$index.json
done
exits 2 merge 0.json 1.json
has err 'another job'
