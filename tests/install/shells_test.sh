#!/usr/bin/env bash
# Types into each shell on a terminal, and presses Tab. Then renders the man page.
# shellcheck disable=SC2016 # the inner shells expand what is quoted
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh
for program in zsh fish mandoc; do command -v "$program" >/dev/null || exit 77; done

mkdir bin functions home
for shell in bash zsh fish; do
  exits 0 completion $shell
  mv out "home/completion.$shell"
done
cp home/completion.zsh functions/_scalerace
mkdir results
touch 'my cluster.yaml' results.txt
# In place of the program, one that notes its arguments. Shells differ on the slash after a folder, and on `--option=value`.
printf '#!/bin/sh\n(IFS="|"; echo "${*%%/}") | tr = "|" >>typed\n' >bin/scalerace
chmod +x bin/scalerace

# What is typed, with ~ for Tab, and the arguments that come of it.
cat >cases <<'CASES'
expla~                            = explain
--vers~                           = --version
run delay-a~--poli~intent~        = run|delay-after-delete|--policy|intent-ledger
run --policy=naive+coo~           = run|--policy|naive+cooldown-on-start
run wav~--format ma~              = run|waves.yaml|--format|markdown
run --seed 1 my~                  = run|--seed|1|my cluster.yaml
run -f dep~sh~                    = run|-f|deploy/shoot.yaml
run --seed wav~                   = run|--seed|wav
run --format c~                   = run|--format|c
sweep --format=c~                 = sweep|--format|csv
compare one-~lost-reply.~         = compare|one-worker|lost-reply.yaml
explore --match --faults hang,re~ = explore|--match|--faults|hang,restart
explore --out res~                = explore|--out|results
test --jun~results.~              = test|--junit|results.txt
examples over~                    = examples|overprovisioning
completion z~                     = completion|zsh
CASES
sed 's/.* = //' cases >wanted

# completes SHELL SETUP
completes() {
  rm -f typed
  { echo "$2" && sed 's/ *= .*//; s/^/scalerace /; s/~/\t/g' cases && echo exit; } >keys
  HOME=$PWD/home XDG_CONFIG_HOME='' XDG_DATA_HOME='' PATH=$PWD/bin:$PATH TERM=xterm \
    timeout 120 script --quiet --command "$1" /dev/null <keys >out 2>err || fail "$1 failed"
  diff wanted typed || fail "$1 completes otherwise"
}
completes 'bash --norc' 'source ~/completion.bash'
completes 'zsh --no-rcs' 'fpath=($PWD/functions $fpath); autoload compinit; compinit -u -D'
completes 'zsh --no-rcs' 'autoload compinit; compinit -u -D; source ~/completion.zsh'
completes 'fish --no-config' 'source ~/completion.fish'

exits 0 man
mv out scalerace.1
mandoc -T lint -W warning scalerace.1 | grep -v 'missing date' && fail "the man page has faults"
mandoc -T ascii -O width=200 scalerace.1 | sed 's/.\x08//g' >page
has page 'scalerace record [SCENARIO] --out DIR [OPTION...]'
has page "--require 'pendingP99 < 2m'"
has page intent-ledger
exits 0 --help
sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p' out >commands
while read -r command; do
  exits 0 "$command" --help
  sed -n "/^   $command\$/,/^   [a-z]/p" page >section
  has section "scalerace $command"
  while read -r option; do has section "$option"; done < <(grep -oE -e '--[a-z-]+' out | grep -vx -e --help)
done <commands
