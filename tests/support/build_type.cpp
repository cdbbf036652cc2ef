#include "tests/support/build_type.h"

namespace scalerace::testing {

bool is_optimised() {
#ifdef __OPTIMIZE__
  return true;
#else
  return false;
#endif
}

}  // namespace scalerace::testing
