#!/usr/bin/env bash
# Installs and packages the build that $SCALERACE is in, and uses what comes of it from elsewhere.
# shellcheck disable=SC2016 # the backticks are the message's
# shellcheck source=tests/install/installed.sh
source tests/install/installed.sh
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh
build=$(dirname "$SCALERACE")
touch out err

files_under() { (cd "$1" && find . -type f | sort); }

# An installation may be moved.
DESTDIR=$PWD/staged cmake --install "$build" --prefix /first >out
mv staged/first prefix
files_under prefix >installed
for file in bin/scalerace share/man/man1/scalerace.1 share/bash-completion/completions/scalerace \
  share/zsh/site-functions/_scalerace share/fish/vendor_completions.d/scalerace.fish \
  share/scalerace/scenario.schema.json share/doc/scalerace/{LICENSE,README.md,docs/commands.md}; do
  [[ -s prefix/$file ]] || fail "$file is not installed"
done
grep -rlF --exclude-dir=doc -e "$root" -e "$build" prefix/lib*/cmake prefix/include prefix/share >out && fail "these name the source tree"
runs_incidents prefix/bin/scalerace || fail "the installed program"
builds_example "$PWD/prefix" example || fail "the example"

# Every header of the library is installed, and stands alone.
diff <(files_under "$root/include") <(files_under prefix/include) || fail "the headers"
c++ -std=c++20 -fsyntax-only -Iprefix/include -xc++ prefix/include/scalerace/*.h 2>err || fail "a header"

# The added policy reaches every command that takes one, and gives what the library gives.
SCALERACE=$PWD/example/my-scalerace
exits 0 test double-scale-down --seeds 1 --set cases.2.policy=candidate --candidate naive+count-once
exits 0 explain double-scale-down --policy count-once --at 1m
exits 0 sweep double-scale-down --policy count-once --vary duration=1m --seeds 1
exits 0 explore starter --policy count-once --set duration=10m --set events=[] --runs 2
exits 2 diff --base deploy --head deploy --policy count-onse
has err 'Did you mean `count-once`?'
exits 0 compare double-scale-down --policy naive --policy count-once --seeds 1 --shard 0/1
mv out shard.json
exits 0 merge shard.json --html page.html
has page.html count-once

cpack --config "$build/CPackConfig.cmake" -B "$PWD/packages" >out 2>err || fail cpack
mkdir tarball
tar -xf packages/scalerace-*.tar.gz -C tarball --strip-components 1
diff installed <(files_under tarball) || fail "the tarball"
runs_incidents tarball/bin/scalerace || fail "the tarball's program"

dpkg-deb --field packages/scalerace_*.deb Depends >out
for package in libc6 libstdc++6 libfmt libyaml zlib1g libdate-tz libre2 tzdata; do has out "$package"; done
lacks out -dev
dpkg-deb --field packages/libscalerace-dev_*.deb Depends >out
has out libfmt-dev
lacks out libcli11-dev
dpkg-deb --extract packages/scalerace_*.deb deb
files_under deb >out
for file in man/man1/scalerace.1.gz zsh/vendor-completions/_scalerace doc/scalerace/copyright; do has out "./usr/share/$file"; done
lacks out include
file deb/usr/bin/scalerace >out
has out ', stripped'
runs_incidents deb/usr/bin/scalerace || fail "the package's program"
