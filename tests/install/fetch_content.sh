#!/usr/bin/env bash
# fetch_content.sh FOLDER [CMAKE_ARGUMENT...]: builds docs/library with the working tree as its subproject, and runs it.
# It uses GCC, with only the simulator optimised, so that the same build serves to compare compilers.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/install/installed.sh
source "$root/tests/install/installed.sh"

cmake -S "$root/docs/library" -B "$1" -G Ninja --log-level=WARNING \
  -DSCALERACE_GIT="file://$root" -DFETCHCONTENT_SOURCE_DIR_SCALERACE="$root" \
  -DCMAKE_CXX_COMPILER=g++ -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DSCALERACE_CORE_FLAGS=-O2 -DSCALERACE_WERROR=ON "${@:2}"
CCACHE_BASEDIR=$root cmake --build "$1" --parallel "$(nproc)"
runs_example "$1"
