#!/usr/bin/env bash
# The code on the library's page is that of the example, which tests/install/install_test.sh builds and runs.
set -euo pipefail

# shellcheck disable=SC2016 # the backticks are Markdown's
diff <(sed -n '/^```cpp$/,/^```$/{/^```/!p}' docs/library.md) \
  <(cd docs/library && tail -n +3 count_once.h && cat prove.cpp my_scalerace.cpp)
