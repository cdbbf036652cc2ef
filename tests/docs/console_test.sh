#!/bin/bash
# Runs the ```console blocks of the pages named, or of README.md and all of docs/.
#
# With FENCE=shell-session it runs those blocks instead, which need the real programs.
#
# Each page gets a scratch copy of docs/samples/. A line that starts with `$ ` is a command, and goes on after
# a `\`. It must exit with 0, or with N if it ends in `# exit N`. The lines below it must follow one another
# somewhere in its output (both streams); a line `...` stands for any number of lines.
set -euo pipefail

root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin"
ln -s "$(realpath "$SCALERACE")" "$scratch/bin/scalerace"
export PATH="$scratch/bin:$PATH"
failures=0
commands=0

# Whether the text $2 holds the lines $1. Both begin with a newline, and each of their lines ends with one.
shows() {
  local expected=$1 output=$2 part
  while [[ $expected != $'\n' ]]; do
    part=${expected%%$'\n...\n'*}
    if [[ $part == "$expected" ]]; then part=${expected%$'\n'} expected=$'\n'; else expected=${expected#"$part"$'\n...'}; fi
    [[ $output == *"$part"$'\n'* ]] || return 1
    output=$'\n'${output#*"$part"$'\n'}
  done
}

# Runs the pending command, if there is one.
finish_command() {
  [[ -n $command ]] || return 0
  local wanted=0 status=0 output
  if [[ $command =~ \#\ exit\ ([0-9]+)$ ]]; then wanted=${BASH_REMATCH[1]}; fi
  output=$(cd "$scratch/work" && bash -c "$command" 2>&1 </dev/null) || status=$?
  commands=$((commands + 1))
  if [[ $status != "$wanted" ]] || ! shows "$expected" $'\n'"$output"$'\n'; then
    printf '%s: $ %s\nexpected exit %s and:%sgot exit %s and:\n%s\n\n' \
      "$place" "$command" "$wanted" "$expected" "$status" "$(head -n 80 <<<"$output")"
    failures=$((failures + 1))
  fi
  command=''
}

run_page() {
  local page=$1 line number=0 inside=false command='' expected place
  rm -rf "$scratch/work"
  cp -R "$root/docs/samples" "$scratch/work"
  while IFS= read -r line || [[ -n $line ]]; do
    number=$((number + 1))
    if ! $inside; then
      if [[ $line == '```'"${FENCE:-console}" ]]; then inside=true; fi
    elif [[ $line == '```' ]]; then
      finish_command
      inside=false
    elif [[ $command == *\\ ]]; then
      command+=$'\n'$line
    elif [[ $line == '$ '* ]]; then
      finish_command
      command=${line#'$ '} expected=$'\n' place=$page:$number
    else
      expected+=$line$'\n'
    fi
  done <"$page"
}

pages=("$@")
shopt -s globstar nullglob
if [[ $# == 0 ]]; then pages=(README*.md docs/**/*.md); fi
for page in "${pages[@]}"; do run_page "$page"; done
echo "$commands commands in ${#pages[@]} pages, $failures failed"
[[ $commands -gt 0 && $failures == 0 ]]
