#pragma once

#include <vector>

#include "import/logs/history/history.h"

// Each adds one program's records and notes to the history's script.
namespace scalerace::logs {

// By group, the record of each change of its target.
using TargetRecords = std::vector<std::vector<RecordId>>;

TargetRecords write_autoscaler(History& history);
void write_machines(History& history, const TargetRecords& changes);
// It also finds the workloads that are scaled.
void write_replicas(History& history);

}  // namespace scalerace::logs
