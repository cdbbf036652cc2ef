#!/usr/bin/env bash
# What plain CMake says and does before anything is compiled. `./dev compilers` builds the subproject.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

configure() { cmake "$@" >out 2>err; }

mkdir no-modules
PKG_CONFIG_LIBDIR=$PWD/no-modules configure -S "$root" -B lacking -DCMAKE_DISABLE_FIND_PACKAGE_{fmt,CLI11}=ON &&
  fail "nothing was missed"
matches err '^ *apt-get install libfmt-dev libyaml-dev libre2-dev libcli11-dev$'

if command -v clang++-14 >/dev/null; then
  configure -S "$root" -B old -DCMAKE_CXX_COMPILER=clang++-14 && fail "Clang 14 was accepted"
  has err 'apt-get install clang-19'
fi

# FetchContent, from a git URL of the working tree.
mkdir upstream
tar -C "$root" -c --exclude='./build*' --exclude=./.git . | tar -x -C upstream
git -C upstream init --quiet --initial-branch main
git -C upstream add .
git -C upstream -c user.name=test -c user.email=test@example.invalid commit --quiet --no-gpg-sign --message test
cp -R "$root/docs/library" parent
echo 'enable_testing()' >>parent/CMakeLists.txt
configure -S parent -B fetched -G Ninja -DSCALERACE_GIT="file://$PWD/upstream" || fail FetchContent

# The parent keeps its build type, and gets no test, package, installed file or program of ours.
matches fetched/CMakeCache.txt '^CMAKE_BUILD_TYPE:STRING=$'
ctest --test-dir fetched --show-only >out
has out 'Total Tests: 0'
[[ ! -e fetched/CPackConfig.cmake ]] || fail "the parent has our packages"
configure --install fetched --prefix "$PWD/prefix" || fail "the parent's installation"
[[ ! -e prefix ]] || fail "the parent installs our files"
ninja -C fetched -t commands all >out
has out libscalerace.a
lacks out cli/main.cpp
lacks out -Werror
grep -F prove.cpp.o out | grep -F -e ' -c ' >compile
has compile scalerace-src/include
lacks compile -Wshadow

configure -S upstream -B upstream/build || fail "plain CMake"
has upstream/build/CMakeCache.txt CMAKE_BUILD_TYPE:STRING=Release

# ./dev and plain CMake share build/, in either order.
command -v clang++-19 >/dev/null || exit 0
dev_configures() { bash -c 'source upstream/dev help; install() { :; }; configure release' >out 2>err || fail ./dev; }
dev_configures
has err 'starting afresh'
has upstream/build/CMakeCache.txt SCALERACE_TESTS:BOOL=ON
[[ -f upstream/build/build.ninja && ! -e upstream/build/Makefile ]] || fail "./dev kept the other generator"
configure -S upstream -B upstream/build || fail "plain CMake after ./dev"
dev_configures
[[ ! -s err ]] || fail "./dev did not know its own folder"
