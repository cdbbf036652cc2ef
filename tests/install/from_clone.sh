#!/usr/bin/env bash
# Builds the last commit with plain CMake and the system's compiler (or $CXX), from a clone of its git URL.
# It then installs it, deletes the clone, and uses the installation.
#
#   bash tests/install/from_clone.sh FOLDER
#
# FOLDER must be new, and keeps the installation and the packages.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tests/install/installed.sh
source "$here/installed.sh"

mkdir "${1:?name a new folder}"
cd "$1"
git clone --quiet "file://$(git -C "$here" rev-parse --show-toplevel)" clone
(
  cd clone
  cmake -B build
  cmake --build build
  cmake --install build --prefix ../prefix >/dev/null
  cpack --config build/CPackConfig.cmake
)
mv clone/build/packages/*.{deb,tar.gz} .
rm -rf clone

runs_incidents prefix/bin/scalerace
builds_example "$PWD/prefix" example
