#!/bin/bash
# Which files an output may replace.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

# keeps FILE CAUSE ARGUMENTS...: the last is an option, which is given the file.
keeps() {
  cp "$1" original
  exits 2 "${@:3}" "$1"
  has err "$1: this file $2"
  same "$1" original
}

# A forgotten name, or a glob, puts a file that is not read in the output's place.
cp -R "$root/docs/samples/incident" logs
gzip -dc logs/ca.log.gz >ca.log
cp "$root/docs/samples/ledger_policy.py" policy.py
cp waves.yaml a.yaml
ln -s ca.log link.html
keeps ca.log exists timeline logs/mcm.log.gz --html
keeps link.html exists timeline logs/mcm.log.gz --html
keeps ca.log exists timeline logs/ca.log.gz --to-scenario
keeps a.yaml exists test waves.yaml --junit
keeps policy.py exists run waves.yaml --policy 'exec:python3 policy.py' --trace

# The same command runs twice, whatever its output is called. An empty file holds nothing to lose.
touch empty
for _ in 1 2; do
  exits 0 run waves.yaml --html page --trace empty
  exits 0 test waves.yaml --junit results.txt
  exits 0 timeline logs --html logs/page.html --to-scenario logs/guess.yaml
done
has empty '"record":"header"'

# A file with the output's own ending is replaced.
for seed in 1 2; do
  exits 0 run waves.yaml --seed $seed --html PAGE.HTM --trace trace.jsonl
  exits 0 test waves.yaml --seed $seed --junit results.xml
done
has trace.jsonl '"seed":2'
has results.xml 'seed 2'
has PAGE.HTM 'seed 2'

# An input is not, even with that ending.
cp waves.yaml scenario.jsonl
keeps scenario.jsonl 'is an input' run scenario.jsonl --trace
keeps a.yaml 'is an input' test a.yaml --junit
keeps deploy/web.yaml 'is an input' run -f deploy --html
cp waves.yaml scenario.xml
# shellcheck disable=SC2094
keeps scenario.xml 'is an input' test - --junit <scenario.xml

# Nor is a scenario that was edited.
echo '# edited' >>logs/guess.yaml
keeps logs/guess.yaml 'is an input' timeline logs --to-scenario

# Where the program chooses the name, it chooses another, and only once.
# keeps_edits CODE FOLDER ARGUMENTS...
keeps_edits() {
  local code=$1 folder=$2 files
  shift 2
  exits "$code" "$@" --out "$folder"
  files=("$folder"/*)
  cp "${files[0]}" written
  echo '# edited' >>"${files[0]}"
  for _ in 1 2; do exits "$code" "$@" --out "$folder"; done
  has "${files[0]}" '# edited'
  same "${files[0]%.yaml}-2.yaml" written
  [[ $(find "$folder" -type f | wc -l) == $((${#files[@]} + 1)) ]] || fail "$1 wrote a file more than once"
}
keeps_edits 0 probes diff --base deploy --head deploy --seeds 1
keeps_edits 1 found explore lost-reply.yaml --runs 1
matches out '^Replay: scalerace run found/.*-2\.yaml$'
