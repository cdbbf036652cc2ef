#include <fmt/format.h>

#include <algorithm>

#include "scenarios/format/parse.h"
#include "scenarios/format/scalars.h"
#include "scenarios/import/manifests/slips.h"
#include "scenarios/import/manifests/values.h"
#include "scenarios/import/manifests/workloads/workloads.h"
#include "scenarios/import/text.h"

namespace scalerace::manifests {
namespace {

std::string lower_first(std::string_view word) {
  return lower_case(word.substr(0, 1)) + std::string(word.substr(word.empty() ? 0 : 1));
}

// In autoscaling/v1 the behaviour's JSON has Go's field names.
Value with_json_names(const Value& value) {
  if (is_blank(value) || value.is_scalar()) return value;
  Value renamed;
  for (const Value& item : value.items()) renamed.push_back(with_json_names(item));
  for (const auto& [key, member] : value.members()) renamed.set(lower_first(key), with_json_names(member));
  return renamed.placed_at(value);
}

// From the flat fields of v2beta1, which v1's annotation has too. A v2 metric stays as it is.
Value as_v2_metric(const Value& metric) {
  const std::string key = lower_first(metric["type"].text());
  const Value& old = metric[key];
  if (!old.find("metricName") && (old.find("target") || !old.find("name"))) return metric;
  Value source = only(old, {"name", "container"});
  if (old.find("metricName")) {
    source.edit("metric").set("name", old["metricName"]);
    put(source.edit("metric"), "selector", first_given({old["metricSelector"], old["selector"]}));
  }
  put(source, "describedObject", old["target"]);
  const auto aim = [&](const char* type, const char* field, const Value& amount) {
    if (!amount.is_null())
      source.set("target", Value::map({{"type", text_at(type, amount)}, {field, amount}}).placed_at(amount));
  };
  aim("Value", "value", old["targetValue"]);
  aim("AverageValue", "averageValue", first_given({old["targetAverageValue"], old["averageValue"]}));
  aim("Utilization", "averageUtilization", old["targetAverageUtilization"]);
  return Value::map({{"type", metric["type"]}, {key, source}}).placed_at(metric);
}

Value annotation_of(const Value& hpa, std::string_view name) {
  const std::string key = fmt::format("autoscaling.alpha.kubernetes.io/{}", name);
  return parse_embedded(hpa["metadata"]["annotations"][key], key);
}

Value metrics_of(const Value& hpa, NeededValues& needed) {
  const Value& spec = hpa["spec"];
  const Value given =
      without_nulls(first_given({needed.section(spec["metrics"], "metrics"), annotation_of(hpa, "metrics")}));
  Value metrics = Value::list().placed_at(first_given({given, spec}));
  for (const Value& metric : read_list(given, "metrics")) metrics.push_back(as_v2_metric(metric));
  if (const Value& percent = spec["targetCPUUtilizationPercentage"]; !percent.is_null()) {
    const Value cpu = Value::map({{"name", text_at("cpu", percent)}, {"targetAverageUtilization", percent}})
                          .placed_at(percent);
    metrics.push_back(as_v2_metric(
        Value::map({{"type", text_at("Resource", percent)}, {"resource", cpu}}).placed_at(percent)));
  }
  return metrics;
}

std::optional<Quantity> times(std::optional<Quantity> amount, int64_t factor) {
  if (!amount || (factor > 0 && amount->milli > kLargestQuantity.milli / factor)) return std::nullopt;
  return Quantity{amount->milli * factor};
}

Value steady(Quantity amount, const Value& source) {
  const Value step =
      Value::list({text_at("0s", source), text_at(to_string(amount), source)}).placed_at(source);
  return Value::list({step}).placed_at(source);
}

// What the HPA's status says of the load, as a scenario's `load`.
Value last_load_of(const Workload& workload, NeededValues& needed) {
  const Value& status = workload.hpa["status"];
  const int replicas = needed.count(status["currentReplicas"], "currentReplicas").value_or(0);
  Value load;
  if (const auto percent =
          needed.count(status["currentCPUUtilizationPercentage"], "currentCPUUtilizationPercentage")) {
    const auto total =
        times(times(parse_quantity(workload.fields["requests"]["cpu"].text()), replicas), *percent);
    if (total) load.set("cpu", steady({total->milli / 100}, status));
  }
  const Value current =
      first_given({status["currentMetrics"], annotation_of(workload.hpa, "current-metrics")});
  for (const Value& metric : current.items()) {
    const Value& source = metric[lower_first(metric["type"].text())];
    const Value average = first_given({source["current"]["averageValue"], source["currentAverageValue"]});
    const Value whole = first_given({source["current"]["value"], source["currentValue"]});
    const auto total =
        average.is_null() ? parse_quantity(whole.text()) : times(parse_quantity(average.text()), replicas);
    const Value external = first_given({source["metric"]["name"], source["metricName"]});
    if (!total) continue;
    if (external.is_scalar()) load.edit("external").set(external.text(), steady(*total, metric));
    if (is_one_of(source["name"].text(), {"cpu", "memory"}))
      load.set(source["name"].text(), steady(*total, metric));
  }
  return load;
}

// The real controller cannot compute a utilisation then, while the model has only the pod's sum.
void warn_of_containers_without_request(const Workload& workload, Notes& notes) {
  for (const Value& metric : workload.fields["hpa"]["metrics"].items()) {
    const std::string& resource = metric["resource"]["name"].text();
    if (metric["resource"]["target"]["averageUtilization"].is_null() ||
        !workload.fields["requests"].find(resource))
      continue;
    const auto lacks_it = [&](const Value& container) {
      return is_blank(first_given(
          {container["resources"]["requests"][resource], container["resources"]["limits"][resource]}));
    };
    if (std::ranges::none_of(workload.pod["spec"]["containers"].items(), lacks_it)) continue;
    notes.warnings.add_about(workload.name,
                             fmt::format("a container has no {} request, so the real HPA finds no "
                                         "utilisation. The model uses the others' sum.",
                                         resource));
  }
}

}  // namespace

void attach_hpas(Workloads& workloads, Reading& reading) {
  for (const auto& [id, hpa] : reading.inventory.all("HorizontalPodAutoscaler")) {
    const Value& reference = hpa["spec"]["scaleTargetRef"];
    const ObjectId target{id.name_space, reference["name"].text(), reference["kind"].text()};
    if (target.name.empty() || target.kind.empty() || hpa["spec"]["maxReplicas"].is_null()) {
      throw InputError(hpa.where(), fmt::format("HPA {} is incomplete", backticked(id.name)),
                       "Give it `spec.maxReplicas`, and `spec.scaleTargetRef` with a `kind` and a `name`.");
    }
    const bool is_scalable =
        is_one_of(target.kind, {"Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"});
    const bool runs = workloads.contains(target) && !parse_enum<WorkloadKind>(target.kind);
    const auto ignore = [&](const std::string& why) {
      reading.notes.ignore("HorizontalPodAutoscaler/" + id.name, why, reference);
    };
    if (!is_scalable && !runs) {
      ignore(fmt::format("it scales nothing, since its target, {} {}, is not modelled", target.kind,
                         backticked(target.name)));
    } else if (reading.inventory.find(target) && !workloads.contains(target)) {
      ignore("its target is the autoscaler");
    } else if (Workload& workload = workloads[target]; workload.hpa.is_null()) {
      workload.hpa = hpa;
      if (workload.object.is_null()) workload.object = reference;
    } else {
      ignore(fmt::format("{} has another HPA; in a real cluster both would stop", backticked(target.name)));
    }
  }
}

void read_hpa(Workload& workload, Reading& reading) {
  const Value& given = workload.hpa["spec"];
  warn_of_slips(given,
                {"minReplicas", "maxReplicas", "metrics", "behavior", "targetCPUUtilizationPercentage"},
                reading.notes);
  Value spec = only(given, {"minReplicas", "maxReplicas"});
  put(spec, "metrics", metrics_of(workload.hpa, reading.needed));
  // `behavior: {}` differs from none.
  const Value behavior = given["behavior"].is_null()
                             ? with_json_names(annotation_of(workload.hpa, "behavior"))
                             : given["behavior"];
  if (!behavior.is_null()) spec.set("behavior", without_nulls(behavior));
  put(workload.fields, "hpa", reading.needed.value(spec, "the HPA's spec"));
  const Value load = last_load_of(workload, reading.needed);
  if (!load.is_null()) reading.cluster.last_load[workload.name] = load;
  warn_of_containers_without_request(workload, reading.notes);
}

}  // namespace scalerace::manifests
