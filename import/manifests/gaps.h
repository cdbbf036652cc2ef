#pragma once

#include <vector>

#include "import/manifests/cluster.h"

// What a document lacks for a run, each with its hint.
namespace scalerace::manifests {

// One for each machine type among these groups.
void report_unknown_sizes(const std::vector<Value>& groups, bool is_shoot, std::vector<InputError>& gaps);

// Autoscaler flags without a node group, or manifests that give nothing at all.
void report_stops(const Notes& notes, const Value& document, std::vector<InputError>& gaps);
void report_nothing_to_run(const Cluster& cluster, const Value& document, std::vector<InputError>& gaps);

}  // namespace scalerace::manifests
