#include <fmt/format.h>

#include <algorithm>

#include "scenarios/run/timeline/guess/draft.h"

// Events hold an HPA's decisions, not its metric. So the load is made up to ask for each count in turn.
namespace scalerace::guess {
namespace {

using logs::KnownWorkload;
using logs::ReplicaChange;

constexpr int kMillicoresPerPod = 10;
constexpr Duration kHalfASync = 8s;

bool by_hpa(const ReplicaChange& change) { return change.line->says == logs::Says::kRescaled; }

// Before 1.7.2 a recommendation of 0 became 1, whatever the minimum.
const ReplicaChange* zero_that_became_one(const KnownWorkload& workload) {
  const auto found =
      std::ranges::adjacent_find(workload.changes, [&](const ReplicaChange& one, const ReplicaChange& next) {
        return by_hpa(one) && one.to == 1 && workload.min > 1 && next.to == workload.min;
      });
  return found == workload.changes.end() ? nullptr : &*found;
}

Value load_step(const Draft& draft, Time at, int replicas) {
  return Value::list({draft.time(at), Value::string(fmt::format("{}m", replicas * kMillicoresPerPod))});
}

Value hpa_of(const KnownWorkload& workload, bool follows_at_once) {
  const auto [least, greatest] = std::ranges::minmax(workload.changes, {}, &ReplicaChange::to);
  const int min =
      std::max(follows_at_once ? std::min(workload.min.value_or(1), least.to) : workload.min.value_or(1), 1);
  const int max = std::max({workload.max.value_or(min), greatest.to, workload.initial, min});
  const Value target =
      Value::map({{"type", Value::string("Utilization")}, {"averageUtilization", Value::integer(100)}});
  const Value metric =
      Value::map({{"type", Value::string("Resource")},
                  {"resource", Value::map({{"name", Value::string("cpu")}, {"target", target}})}});
  Value hpa = Value::map({{"minReplicas", Value::integer(min)},
                          {"maxReplicas", Value::integer(max)},
                          {"metrics", Value::list({metric})}});
  if (!follows_at_once) return hpa;
  const Value any_step = Value::map({{"type", Value::string("Pods")},
                                     {"value", Value::integer(max)},
                                     {"periodSeconds", Value::integer(1)}});
  hpa.edit("behavior").edit("scaleUp").set("policies", Value::list({any_step}));
  hpa.edit("behavior").edit("scaleDown").set("stabilizationWindowSeconds", Value::integer(0));
  return hpa;
}

void add_workload(Draft& draft, const KnownWorkload& known) {
  const std::string path = "workloads." + legal_name(known.name);
  Value workload =
      Value::map({{"name", Value::string(legal_name(known.name))},
                  {"replicas", Value::integer(known.initial)},
                  {"requests", Value::map({{"cpu", Value::string(fmt::format("{}m", kMillicoresPerPod))}})}});
  draft.comments[path + ".requests"] = draft.guess("no line gives the requests");
  if (const ReplicaChange* bug = zero_that_became_one(known)) {
    draft.set({"hpa", "version"}, Value::string("1.7.0"),
              draft.guess("only releases before 1.7.2 write 1 below the minimum", bug->line));
    workload.set("replicas", Value::integer(*known.min));
    workload.set("hpa", hpa_of(known, false));
    workload.edit("load").set("cpu", Value::list({load_step(draft, -draft.lead, 0)}));
    draft.comments[path + ".load"] = draft.guess("there was no load at all");
    std::erase_if(draft.observed,
                  [&](const NamedSeries& series) { return series.name == path + ".replicas"; });
    draft.comments[path] =
        "Its replicas are not under `observed`: events keep only the first and last of their repeats.";
    return draft.document.edit("workloads").push_back(std::move(workload));
  }
  std::map<Time, int> wanted{{-draft.lead, known.initial}};
  for (const ReplicaChange& change : known.changes) {
    wanted[std::chrono::floor<std::chrono::seconds>(change.line->at - (by_hpa(change) ? kHalfASync : 0s))] =
        change.to;
    if (by_hpa(change)) continue;
    draft.add_event(
        change.line->at, "scale",
        {{"workload", Value::string(legal_name(known.name))}, {"replicas", Value::integer(change.to)}},
        draft.cite("No event of an HPA explains this count", change.line));
  }
  if (std::ranges::any_of(known.changes, by_hpa)) {
    workload.set("hpa", hpa_of(known, true));
    draft.comments[path + ".hpa"] = draft.guess("one that follows the load at once. Put the real spec here");
    for (const auto& [at, replicas] : wanted)
      workload.edit("load").edit("cpu").push_back(load_step(draft, at, replicas));
    draft.comments[path + ".load"] =
        draft.guess("what asks for each count in turn. Put the real series here");
  }
  draft.document.edit("workloads").push_back(std::move(workload));
}

}  // namespace

void add_scaled_workloads(Draft& draft) {
  for (const KnownWorkload& workload : draft.history.workloads) {
    if (!workload.changes.empty()) add_workload(draft, workload);
  }
}

}  // namespace scalerace::guess
