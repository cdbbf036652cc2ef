#pragma once

#include <cstdint>
#include <string_view>

#include "models/objects/decisions.h"
#include "models/objects/names.h"

namespace scalerace::policies {

// What the questions do not say. It may be read for as long as they are asked.
struct RunContext {
  std::string_view scenario;
  uint64_t seed = 0;
  const Names* names = nullptr;
  const Time* now = nullptr;
};

// A policy that needs names or the time.
class RunAwarePolicy : public Policy {
 public:
  // Called before the first question.
  virtual void begin(const RunContext& run) = 0;
};

inline void begin_run(Policy& policy, const RunContext& run) {
  if (auto* aware = dynamic_cast<RunAwarePolicy*>(&policy)) aware->begin(run);
}

}  // namespace scalerace::policies
