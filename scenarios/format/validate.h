#pragma once

#include "input/value.h"
#include "scenarios/format/scenario.h"

// What no single field can check. The document is the one that the scenario was read from, and gives the
// places. Each throws InputError.
namespace scalerace {

// What a value counts for against the limits on repeating it. Long text counts as several.
int64_t count_values(const Value& value);

// Before reading, so that the refusal is quick.
void check_list_sizes(const Value& document);

void check_limits(const Scenario& scenario, const Value& document);
// That part of them which depends on the groups' sizes.
void check_cluster_size(const Scenario& scenario, const Value& document);

// Events that their subject cannot take, and series that do not exist.
void check_consistency(const Scenario& scenario, const Value& document);

// The series that a case expects something of. Its `set` may change which there are.
void check_case_series(const Scenario& scenario, const std::vector<const Case*>& cases);

// Throws InputError at `where` if the metric is of a workload that the scenario lacks, or that cannot have
// it.
void check_metric(const Scenario& scenario, const MetricKey& key, const Location& where);

}  // namespace scalerace
