#pragma once

#include <stdexcept>
#include <string>

namespace scalerace {

// A fault in scalerace itself, as opposed to one in its input.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

[[noreturn, gnu::noinline]] inline void fail_invariant(const char* expectation) {
  throw InternalError(std::string("expected that ") + expectation);
}

// An assertion that stays on in optimised builds: a wrong answer is worse than none.
inline void ensure(bool holds, const char* expectation) {
  if (!holds) [[unlikely]] {
    fail_invariant(expectation);
  }
}

}  // namespace scalerace
