#include <fmt/core.h>

#include "scenarios/format/fields/declarations.h"
#include "scenarios/format/fields/simple_bindings.h"
#include "scenarios/format/limits.h"

namespace scalerace::fields {
namespace {

Binding replicas(WorkloadEntry& entry) {
  const Binding count = integer(entry.spec.replicas, 0, limits::kPods);
  Binding binding = then(series(entry.replicas, SeriesUnit::kCount), [&entry](const Value& value, Reading&) {
    const int64_t most = std::ranges::max(entry.replicas, {}, &Step::value).value;
    limits::enforce(most, limits::kPods, "replicas", value.where(), "Lower them, or the series' `scale`.");
    entry.spec.replicas = static_cast<int>(value_at(entry.replicas, 0s));
  });
  binding.write = count.write;
  return binding;
}

Binding budget(DisruptionBudget& pdb) {
  const auto check = [&pdb](const Value& value, Reading&) {
    if (pdb.min_available.has_value() == pdb.max_unavailable.has_value()) {
      throw InputError(value.where(), "a `pdb` takes exactly one of `minAvailable` and `maxUnavailable`",
                       "Give one, and leave out the other or set it to null.");
    }
    const IntOrPercent amount = pdb.min_available ? *pdb.min_available : *pdb.max_unavailable;
    if (amount.percent && amount.value > 100) {
      throw InputError(value.where(), "a `pdb` has a percentage above 100%", "Give at most 100%.");
    }
  };
  return then(record({
                  {"name", text_unless_empty(pdb.name),
                   "Workloads of a namespace that give one name share a budget."},
                  {"minAvailable", optional(pdb.min_available, int_or_percent),
                   "Ready pods that evictions must leave."},
                  {"maxUnavailable", optional(pdb.max_unavailable, int_or_percent),
                   "In its place: pods that may be missing."},
              }),
              check);
}

Fields identity_fields(WorkloadEntry& entry) {
  WorkloadSpec& w = entry.spec;
  return {
      {"name", name(w.name), "What events, series and `--set` call it; NAMESPACE/NAME where names clash.",
       kRequired},
      {"namespace", name(w.name_space), "Its namespace."},
      {"kind", choice(w.kind), "What owns the pods. A `Pod` has no owner, and is not replaced."},
      {"replicas", replicas(entry),
       "At time 0 those that fit are placed and long Ready. Each later step of a series is a `scale` event."},
      copies_field(),
      {"requests", resource_list(w.requests),
       "What each pod requests: `cpu`, `memory` and extended resources."},
      {"limits", resource_list(w.limits),
       "Its limits. As in Kubernetes, a limit stands in for a missing request."},
  };
}

Fields conduct_fields(WorkloadSpec& w) {
  return {
      {"localStorage", truth(w.local_storage), "Whether the pods have an emptyDir or a hostPath."},
      {"startTime", delay(w.start_time), "From binding until Running."},
      {"readyTime", delay(w.ready_time), "From Running until Ready."},
      {"stopTime", delay(w.stop_time), "From deletion until gone."},
      {"runTime", optional(w.run_time, delay), "How long a Job's pods run.", false, "beyond the end"},
      {"maxSurge", int_or_percent(w.max_surge), "Pods above `replicas` during a rollout."},
      {"maxUnavailable", int_or_percent(w.max_unavailable), "Pods that a rollout may be short of."},
      {"minReadySeconds", integer(w.min_ready_seconds),
       "How long a pod is Ready before it counts as available."},
      {"load", workload_load(w.load), "What the pods use, and what external metrics report."},
  };
}

void complete_workload(WorkloadEntry& entry, const Value& value) {
  WorkloadSpec& spec = entry.spec;
  spec.requests.insert(spec.limits.begin(), spec.limits.end());
  if (spec.run_time && spec.kind != WorkloadKind::kJob) {
    throw InputError(value["runTime"].where(), fmt::format("a {} has no `runTime`", name_of(spec.kind)),
                     "Add `kind: Job`, or leave it out.");
  }
}

}  // namespace

Fields updatable_fields(std::optional<DisruptionBudget>& pdb, Labels& annotations,
                        std::optional<HpaSpec>& hpa) {
  return {
      {"annotations", labels(annotations), "As in a pod. The autoscaler reads `safe-to-evict`."},
      {"pdb", optional(pdb, budget), "Its PodDisruptionBudget."},
      {"hpa", optional(hpa, hpa_spec),
       "Its HorizontalPodAutoscaler: an autoscaling/v2 spec, less its target."},
  };
}

Binding workload(WorkloadEntry& entry) {
  WorkloadSpec& w = entry.spec;
  Binding binding = record(joined({identity_fields(entry), placement_fields(w),
                                   updatable_fields(w.pdb, w.annotations, w.hpa), conduct_fields(w)}));
  binding.read = [read = std::move(binding.read), &entry](const Value& value, std::string_view key,
                                                          Reading& reading) {
    reading.enter(key, value);
    read(value, key, reading);
    complete_workload(entry, value);
  };
  return binding;
}

}  // namespace scalerace::fields
