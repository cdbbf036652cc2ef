#include <algorithm>

#include "import/logs/guess/draft.h"

// Events hold an HPA's decisions, not its metric. So the load is made up to ask for each count in turn.
namespace scalerace::guess {
namespace {

using logs::KnownWorkload;
using logs::ReplicaChange;

constexpr const char* kMetricName = "wanted";
constexpr Duration kHalfASync = 8s;

bool by_hpa(const ReplicaChange& change) { return change.line->says == logs::MessageKind::kRescaled; }

// Before 1.7.2 a recommendation of 0 became 1, whatever the minimum.
const ReplicaChange* zero_that_became_one(const KnownWorkload& workload) {
  const auto found =
      std::ranges::adjacent_find(workload.changes, [&](const ReplicaChange& one, const ReplicaChange& next) {
        return by_hpa(one) && one.to == 1 && workload.min > 1 && next.to == workload.min;
      });
  return found == workload.changes.end() ? nullptr : &*found;
}

Value bounds_of(const KnownWorkload& workload, int min) {
  const int greatest = std::ranges::max(workload.changes, {}, &ReplicaChange::to).to;
  const int max = std::max({workload.max.value_or(min), greatest, workload.initial, min});
  return Value::map({{"minReplicas", Value::integer(min)}, {"maxReplicas", Value::integer(max)}});
}

// Its metric is the number of replicas that are wanted.
Value obedient_hpa(const KnownWorkload& workload) {
  const int least = std::ranges::min(workload.changes, {}, &ReplicaChange::to).to;
  Value hpa = bounds_of(workload, std::max(std::min(workload.min.value_or(1), least), 1));
  Value metric = Value::map({{"type", Value::string("External")}});
  metric.edit("external").edit("metric").set("name", Value::string(kMetricName));
  metric.edit("external")
      .set("target",
           Value::map({{"type", Value::string("AverageValue")}, {"averageValue", Value::integer(1)}}));
  hpa.set("metrics", Value::list({metric}));
  const Value any_step = Value::map(
      {{"type", Value::string("Pods")}, {"value", hpa["maxReplicas"]}, {"periodSeconds", Value::integer(1)}});
  hpa.edit("behavior").edit("scaleUp").set("policies", Value::list({any_step}));
  hpa.edit("behavior").edit("scaleDown").set("stabilizationWindowSeconds", Value::integer(0));
  return hpa;
}

// In place of an `observed` block.
void expect_count_below_minimum(Draft& draft) {
  const auto only = [](CheckKind check) { return Value::list({text_value(name_of(check))}); };
  const Value expect =
      Value::map({{"violations", only(CheckKind::kBelowMinReplicas)}, {"allow", only(CheckKind::kFlapping)}});
  draft.set({"cases"}, Value::list({Value::map({{"name", Value::string("as logged")}, {"expect", expect}})}));
}

std::string path_of(const KnownWorkload& known) { return "workloads." + legal_name(known.name); }

void make_idle_under_old_hpa(Draft& draft, const KnownWorkload& known, const ReplicaChange& bug,
                             Value& workload) {
  const std::string path = path_of(known);
  draft.set({"hpa", "version"}, Value::string("1.7.0"),
            draft.guess("only releases before 1.7.2 write 1 below the minimum", bug.line));
  workload.set("replicas", Value::integer(*known.min));
  workload.set("hpa", bounds_of(known, *known.min));
  workload.edit("load").set("cpu", Value::list({Value::list({duration_value(0s), Value::integer(0)})}));
  draft.comments[path + ".load"] = draft.guess("there was no load at all");
  std::erase_if(draft.observed, [&](const NamedSeries& series) { return series.name == path + ".replicas"; });
  draft.comments[path] =
      "Its replicas are not under `observed`: events keep only the first and last of their repeats.";
  if (draft.observed.empty()) expect_count_below_minimum(draft);
}

void add_scale_events(Draft& draft, const KnownWorkload& known) {
  for (const ReplicaChange& change : known.changes) {
    if (by_hpa(change)) continue;
    draft.add_event(
        change.line->at, "scale",
        {{"workload", Value::string(legal_name(known.name))}, {"replicas", Value::integer(change.to)}},
        draft.cite("No event of an HPA explains this count", change.line));
  }
}

void add_hpa_and_load(Draft& draft, const KnownWorkload& known, Value& workload) {
  std::map<Time, int> wanted{{-draft.lead, known.initial}};
  for (const ReplicaChange& change : known.changes) {
    wanted[std::chrono::floor<std::chrono::seconds>(change.line->at - (by_hpa(change) ? kHalfASync : 0s))] =
        change.to;
  }
  workload.set("hpa", obedient_hpa(known));
  Value& load = workload.edit("load").edit("external").edit(kMetricName);
  for (const auto& [at, replicas] : wanted)
    load.push_back(Value::list({draft.time(at), Value::integer(replicas)}));
  const std::string path = path_of(known);
  draft.comments[path + ".hpa"] = draft.guess("one that follows the load at once. Put the real spec here");
  draft.comments[path + ".load"] = draft.guess("what asks for each count in turn. Put the real series here");
}

void add_workload(Draft& draft, const KnownWorkload& known) {
  Value workload = Value::map({{"name", Value::string(legal_name(known.name))},
                               {"replicas", Value::integer(known.initial)},
                               {"requests", Value::map({{"cpu", Value::string("10m")}})}});
  draft.comments[path_of(known) + ".requests"] = draft.guess("no line gives the requests");
  if (const ReplicaChange* bug = zero_that_became_one(known)) {
    make_idle_under_old_hpa(draft, known, *bug, workload);
  } else {
    add_scale_events(draft, known);
    if (std::ranges::any_of(known.changes, by_hpa)) add_hpa_and_load(draft, known, workload);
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
