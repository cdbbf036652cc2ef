#pragma once

#include <span>

#include "models/objects/trace.h"

namespace scalerace {

constexpr bool has_kind(Kinds kinds, size_t kind) { return ((kinds >> kind) & 1U) != 0; }

// Whether the sync got as far as a count from its metrics.
constexpr bool read_metrics(const record::HpaSynced& sync) {
  return sync.rule < HpaRule::kMetricsFailed || sync.rule > HpaRule::kBelowMin;
}

// What a record is about. An id is not valid where it has none.
GroupId group_of(const Record& record);
WorkloadId workload_of(const Record& record);
// Points into the record.
std::span<const MachineId> machines_of(const Record& record);

}  // namespace scalerace
