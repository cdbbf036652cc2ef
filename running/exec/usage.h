#pragma once

#include "scalerace/policy.h"

namespace scalerace::exec {

// The context of a simulated run. It learns whether each program among its policies was asked anything.
class CountingContext : public RunContext {
 public:
  mutable int unasked_programs = 0;

 protected:
  ~CountingContext() = default;
};

}  // namespace scalerace::exec
