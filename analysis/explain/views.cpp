#include <fmt/format.h>

#include <utility>

#include "analysis/explain/answers.h"
#include "input/words.h"
#include "models/all/models.h"

namespace scalerace::explain {
namespace {

View view_of(const Query& query, const Record& record, const std::string& subject, std::string truth,
             bool differs) {
  return {record.actor, subject, record.at, narrate(record, query.names), std::move(truth), differs};
}

View view_of_nodes(const Query& query, const Record& record, GroupId group) {
  const Beliefs believed = traits_of(record).believed;
  const GroupState& real = query.state.of(group);
  const int target = real.target.value_or(0);
  const int leaving = query.state.leaving_nodes(group);
  return view_of(
      query, record, query.names.of(group),
      fmt::format("target {}: {} Ready{}, {} upcoming", target, real.ready_nodes,
                  leaving > 0 ? fmt::format(" ({} of them leaving)", leaving) : "", real.missing()),
      believed.target != target || believed.upcoming_nodes.value_or(real.missing()) != real.missing() ||
          believed.ready_nodes != real.ready_nodes - leaving);
}

View view_of_replicas(const Query& query, const Record& record, WorkloadId workload) {
  const PodCounts& real = query.state.of(workload);
  std::string truth = fmt::format("{}, {} Ready", count_of(real.replicas, "replica"), real.ready_pods);
  const LastRecord* load = query.then.last<record::LoadChanged>({}, workload);
  if (load != nullptr && load->as<record::LoadChanged>().cpu > 0)
    truth += fmt::format(", using {}m of CPU", load->as<record::LoadChanged>().cpu);
  const Traits traits = traits_of(record);
  const std::optional<int> expected =
      traits.desired_replicas ? traits.desired_replicas : traits.believed.replicas;
  return view_of(query, record, query.names.of(workload), std::move(truth), expected != real.replicas);
}

}  // namespace

void add_views(const Query& query, GroupId group, std::vector<View>& views) {
  const GroupState& real = query.state.of(group);
  const int target = real.target.value_or(0);
  for (const Actor actor : all_actors()) {
    const Record* record = query.then.last_view(actor, group);
    if (record == nullptr) continue;
    const Beliefs believed = traits_of(*record).believed;
    if (believed.ready_nodes) {
      views.push_back(view_of_nodes(query, *record, group));
    } else if (real.surplus() != 0 || real.working() != target) {
      // A provider records only the passes that act, so at rest its last one says nothing of the present.
      views.push_back(view_of(query, *record, query.names.of(group),
                              fmt::format("target {}: {} active", target, real.working()),
                              believed.target != target && !real.rolling));
    }
  }
}

void add_views(const Query& query, WorkloadId workload, std::vector<View>& views) {
  const int pending = query.state.of(workload).pending_pods;
  for (const Actor actor : all_actors()) {
    const Record* record = query.then.last_view(actor, {}, workload);
    if (record == nullptr) continue;
    const std::optional<int> seen = traits_of(*record).believed.pending_pods;
    if (!seen) {
      views.push_back(view_of_replicas(query, *record, workload));
    } else if (*seen > 0 || pending > 0) {
      views.push_back(view_of(query, *record, query.names.of(workload), count_of(pending, "pending pod"),
                              *seen != pending));
    }
  }
}

}  // namespace scalerace::explain
