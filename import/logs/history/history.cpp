#include "import/logs/history/history.h"

#include <fmt/format.h>

#include <algorithm>

#include "import/logs/history/autoscaler_log.h"
#include "import/logs/history/writers.h"
#include "input/words.h"

namespace scalerace::logs {
namespace {

void rebuild_targets(History& history) {
  const Census& census = history.census;
  const std::vector<GroupReadings> readings = take_readings(history.logs, census, history.actions);
  place_writes(history.actions, readings);

  std::vector<std::vector<size_t>> own(readings.size());
  for (size_t index = 0; index < history.actions.writes.size(); ++index) {
    const GroupId group = history.actions.writes[index].group;
    if (group.valid()) own[group.index()].push_back(index);
  }
  std::vector<int> first_nodes(readings.size());
  for (const KnownMachine& machine : census.machines()) {
    if (machine.group.valid() && machine.there_at_start) ++first_nodes[machine.group.index()];
  }
  std::vector<std::string> unsized;
  for (size_t group = 0; group < readings.size(); ++group) {
    history.targets.push_back(
        rebuild_target(history.actions.writes, own[group], readings[group], first_nodes[group]));
    if (!history.targets.back().sized && !history.targets.back().changes.empty())
      unsized.push_back(census.groups()[group].name);
  }
  if (unsized.empty()) return;
  history.assumptions.push_back(fmt::format(
      "No line gives the target of {}, so its sizes are counted from the nodes that the logs name.",
      list_of(unsized)));
}

}  // namespace

History::History(const Logs& of) : logs(of), census(of), actions(read_actions(of, census)) {
  rebuild_targets(*this);
  write_machines(*this, write_autoscaler(*this));
  write_replicas(*this);
  script.finish();

  for (const KnownGroup& group : census.groups()) names.groups.push_back(group.name);
  for (const KnownWorkload& workload : workloads) names.workloads.push_back(workload.name);
  for (const KnownMachine& machine : census.machines()) {
    names.machines.emplace(MachineId::at(names.machines.size()), machine.name);
  }
}

}  // namespace scalerace::logs
