#pragma once

#include "analysis/compare.h"
#include "analysis/explore/result.h"
#include "analysis/sweep.h"
#include "analysis/test_cases.h"

// What reports take for granted of a result, and a file may yet lack: a checksum shows only that it was not
// damaged. Each throws std::invalid_argument.
namespace scalerace::reports {

// Of a shard, or of several together.
void check_part(const CompareResult& result);
void check_part(const TestResult& result);
void check_part(const SweepResult& result);
void check_part(const explore::ExploreResult& result);

}  // namespace scalerace::reports
