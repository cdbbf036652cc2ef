#pragma once

#include <string>
#include <vector>

#include "reports/html/activity/run_view.h"

namespace scalerace::html {

// One thing that a controller believed, beside what was true.
struct Belief {
  std::string believed;
  std::string truth;

  bool mistaken() const { return believed != truth; }
};

// What the record shows its actor to have believed, against the truth just before `at`. Beliefs whose truth
// the run does not know are left out.
std::vector<Belief> beliefs_in(const Record& record, Time at, const RunView& run);

// Such as `in truth: target 3, 2 nodes on the way`. Empty if none is mistaken.
std::string correction(const std::vector<Belief>& beliefs);

}  // namespace scalerace::html
