# shellcheck shell=bash
# What the tests of limits share. They run within 2 GiB of address space.
# shellcheck source=tests/cli/common.sh
source tests/cli/common.sh

ulimit -v $((2 * 1024 * 1024))
"$SCALERACE" --version >out 2>err || exit 77 # a sanitizer needs more

# refuses MESSAGE ARGUMENTS...
refuses() {
  local TIMEFORMAT="%1U+%1S s  ${1//%/%%}"
  time exits 2 "${@:2}"
  has err "$1"
}

# repeat COUNT TEXT, with no line ends between.
repeat() { head -n "$1" < <(yes -- "$2") | tr -d '\n'; }
