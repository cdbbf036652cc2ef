#include "models/hpa/surge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "input/words.h"
#include "models/hpa/settings.h"
#include "models/objects/containers.h"

namespace scalerace::hpa {
namespace {

// Whether more pods lower the metric, as they do when they share a total.
bool is_shared(const WorkloadSpec& workload, const MetricSpec& metric) {
  if (metric.type != MetricType::kResource) return metric.target != TargetType::kValue;
  const ResourceLoad* load = measured_load(workload, metric).load;
  return load == nullptr || !load->per_pod;
}

}  // namespace

std::optional<Surge> surge_in(const explain::Query& query, const Record& record) {
  const auto& sync = *record.as<HpaSynced>();
  const Record* rollout = query.then.history().rollout({}, sync.workload);
  if (rollout == nullptr || !read_metrics(sync)) return std::nullopt;
  const std::optional<HpaSpec> spec = query.then.spec(sync.workload).hpa;
  const PodCounts& counts = query.state.of(sync.workload);
  const int kept = sync.rule == HpaRule::kTolerated ? sync.recommended : 0;
  const int averaged = sync.counted > 0 ? sync.counted : std::max(counts.ready_pods, kept);
  const int pods = std::max({sync.current, kept, averaged + sync.unready + sync.missing});
  if (!spec || counts.replicas == 0 || pods <= counts.replicas) return std::nullopt;

  const bool shared = std::ranges::all_of(spec->metrics, [&](const MetricSpec& metric) {
    return is_shared(query.catalog.spec(sync.workload), metric);
  });
  const double tolerance = query.spec.settings.get<Settings>().flags.tolerance;
  const auto without_surge = [&](int percent) {
    const double ratio = percent / 100.0 * (shared ? averaged : counts.replicas) / counts.replicas;
    return std::abs(ratio - 1) <= tolerance ? counts.replicas
                                            : static_cast<int>(std::ceil(ratio * counts.replicas));
  };
  // The record has the ratio only in whole per cent.
  if (without_surge(sync.ratio - 1) <= sync.recommended && sync.recommended <= without_surge(sync.ratio + 2))
    return std::nullopt;
  const auto bounded = [&](int replicas) {
    return std::clamp(replicas, spec->min_replicas, spec->max_replicas);
  };
  if (bounded(without_surge(sync.ratio)) == bounded(sync.recommended)) return std::nullopt;
  return Surge{record, *rollout, pods, counts.replicas, without_surge(sync.ratio)};
}

explain::Reason explain_surge(const explain::Query& query, const Surge& surge) {
  const auto& sync = *surge.sync.as<HpaSynced>();
  const int event = surge.rollout.as<record::EventBegan>()->event;
  const auto& own = std::get<action::Rollout>(query.spec.events.at(static_cast<size_t>(event)).action);
  const WorkloadSpec& spec = query.catalog.spec(sync.workload);
  const auto path = [&](const char* field) { return fmt::format("events.{}.{}", event, field); };
  const IntOrPercent most = own.max_surge.value_or(spec.max_surge);
  const std::string value = fmt::format("{}{}", most.value, most.percent ? "%" : "");
  explain::Reason reason{
      "surge-pods",
      kActor,
      fmt::format("counted {} for {} during the rolling update of {}, and so recommended {} and not {}",
                  count_of(surge.pods, "pod"), count_of(surge.replicas, "replica"), spec.name,
                  sync.recommended, surge.without),
      {own.max_surge ? explain::SettingValue{path("maxSurge"), value}
                     : query.workload_field(sync.workload, "maxSurge", value)},
      surge.sync.at};
  reason.lasts = false;
  if (sync.current > surge.replicas)
    reason.message += "; before 1.16 it takes the number of pods for the current replicas";
  return blamed(reason, explain::Blame::kOrigin, "it counted the surge pods of a rolling update",
                {{path("maxSurge"), "0"}, {path("maxUnavailable"), "1"}});
}

}  // namespace scalerace::hpa
