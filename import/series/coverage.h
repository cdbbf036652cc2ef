#pragma once

#include <vector>

#include "import/series/table.h"

namespace scalerace::series {

// Where a series has values, and where its last value only holds.
struct Coverage {
  Duration step{};  // the median
  // A gap is a sample without a value, or a step half as long again as the median.
  int gaps = 0;
  Duration longest_gap{};
  Duration first{};  // of the samples with a value
  Duration last{};
  Duration covered{};  // of the run
};

// For a run from `begin` to `end`. In a `regular` series every step has a sample, so a long step lacks data;
// in another it may be a value that did not change.
Coverage coverage_of(const std::vector<Sample>& samples, bool regular, Duration begin, Duration end);

}  // namespace scalerace::series
