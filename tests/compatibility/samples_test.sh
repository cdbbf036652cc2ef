#!/usr/bin/env bash
# The files in v1/ were written by, or for, release 0.1.0. Never edit them: each must be read as it was then.
# The policy exchange is docs/samples/exchange-v1.jsonl, which tests/running/exec/answers_test.sh plays.
# shellcheck disable=SC2016 # the backticks and dollars in quotes are meant as they stand
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh
v1=$root/tests/compatibility/v1
cp -R "$v1/inputs/." .

# agrees OLD NEW: each value of the JSON file OLD is in its place in NEW, but for the wording of sentences.
agrees() {
  jq -rn --slurpfile old "$1" --slurpfile new "$2" '
    $old[0] | paths(type != "object" and type != "array") as $path
    | select($path | any(IN("message", "assumptions", "warnings", "failures", "unmet", "bounds")) | not)
    | select(getpath($path) != ($new[0] | getpath($path))) | $path | join(".")' >changed
  [[ ! -s changed ]] || fail "these differ from $1: $(head changed)"
}

# A scenario means what it meant, as written by hand and with every default spelt out.
exits 0 show "$v1/every-field.json" --format json
agrees "$v1/every-field.json" out
exits 0 show "$v1/every-field.yaml" --format json
agrees "$v1/every-field.json" out

# Shards merge into what their job printed.
for job in compare:0 test:1 sweep:0 explore:1; do
  exits "${job#*:}" merge "$v1/shards/${job%:*}"-[01].json --format json
  agrees "$v1/results/${job%:*}.json" out
done
exits 0 merge "$v1"/shards/compare-[01].json --html page.html

# refuses_newer FILE ARGUMENTS...: the message names the file and its version, whatever else is strange in it.
refuses_newer() {
  exits 2 "${@:2}"
  matches err "^error: .*$1.*version.*\b2\b|^error: .*$1.*\b2\b.*version"
}
mkdir newer
printf 'fleets: []\nduration: {days: 1}\nworkloads: 3\nmanifests: {a: b}\nversion: 2\n' >newer/v2.yaml
echo '{"fleets": [], "version": 2}' >v2.json
for file in newer/v2.yaml v2.json; do
  for command in run show test explore 'explain --at 1s' 'compare --policy naive' 'sweep --vary seed=1' \
    'diff --base base.yaml --head head.yaml'; do
    read -ra words <<<"$command"
    refuses_newer $file "${words[@]}" $file
  done
done
refuses_newer v2.yaml test newer
refuses_newer 'standard input' run - <v2.json

jq '.version = 2' "$v1/shards/test-0.json" >same-shape.json
jq '{version: 2, command, part: .shard, runs: .result}' "$v1/shards/test-0.json" >other-shape.json
for file in same-shape.json other-shape.json; do refuses_newer $file merge $file "$v1/shards/test-1.json"; done

refuses_newer exec: run drain.yaml --policy 'exec:read -r; echo "{\"version\": 2, \"answers\": []}"'
