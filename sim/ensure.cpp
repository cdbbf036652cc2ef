#include "sim/ensure.h"

#include <string>

namespace scalerace {

void fail_invariant(const char* expectation) {
  throw InternalError(std::string("expected that ") + expectation);
}

}  // namespace scalerace
