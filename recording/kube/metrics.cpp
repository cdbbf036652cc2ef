#include "recording/kube/metrics.h"

#include <fmt/format.h>

#include "input/text.h"
#include "recording/kube/manifests.h"

namespace scalerace::recording {
namespace {

std::string milli(int64_t amount) { return fmt::format("{}m", amount); }

// The metrics of one workload, at one moment.
class Reading {
 public:
  Reading(Context& context, cluster::MetricsApi& load, WorkloadId workload)
      : load_(load), workload_(workload), spec_(context.catalog.spec(workload)) {
    for (const std::string& key : context.pods_of[workload]) {
      const Json& pod = context.pods[key];
      if (text_at(pod, "status", "phase") != "Running") continue;
      pods_.push_back(&pod);
      ready_ += int{is_ready(pod) && !is_deleting(pod)};
    }
    std::ranges::stable_sort(pods_, {}, [](const Json* pod) {
      return std::pair(is_deleting(*pod), text_at(*pod, "metadata", "creationTimestamp"));
    });
  }

  // Each of these three returns a list's items, or null if the API fails.
  Json of_resources() {
    std::map<size_t, Json> items;
    for (const char* resource : {"cpu", "memory"}) {
      for (const auto& [container, sample] : samples_of(resource)) {
        for (size_t index = static_cast<size_t>(sample.without_metrics); index < pods_.size(); ++index)
          items[index][container][resource] = milli(is_ready(*pods_[index]) ? sample.ready : sample.unready);
      }
    }
    Json list;
    for (const auto& [index, containers] : items) {
      Json item{{"metadata", {{"name", object_name(*pods_[index])}}},
                {"timestamp", timestamp()},
                {"window", go_duration(spec_.load.metrics_window)}};
      for (const auto& [name, usage] : containers.items())
        item["containers"].push_back({{"name", name}, {"usage", usage}});
      list.push_back(item);
    }
    return list;
  }

  Json of_pods(std::string_view metric) {
    const std::optional<Sample> sample = read(MetricType::kPods, metric);
    Json list;
    for (size_t index = 0; sample && index < pods_.size(); ++index) {
      if (static_cast<int>(index) < sample->without_metrics) continue;
      list.push_back(value_of(is_ready(*pods_[index]) ? sample->ready : sample->unready));
      list.back()["describedObject"] = {{"kind", "Pod"}, {"name", object_name(*pods_[index])}};
    }
    return list;
  }

  Json of_series(std::string_view metric) {
    const std::optional<Sample> sample = read(MetricType::kExternal, metric);
    return sample ? Json::array({value_of(sample->ready)}) : Json();
  }

 private:
  using Sample = cluster::Sample;

  static Json value_of(int64_t amount) { return {{"timestamp", timestamp()}, {"value", milli(amount)}}; }

  std::optional<Sample> read(MetricType type, std::string_view metric) {
    for (const auto& [name, series] : spec_.load.external) {
      if (metric_name(spec_, name) == metric) return load_.read(workload_, {type, name}, ready_);
    }
    return std::nullopt;
  }

  // By container. The HPA wants a value for each, so those without a load of their own share what is left.
  std::map<std::string, Sample> samples_of(const std::string& resource) {
    std::map<std::string, Sample> samples;
    std::optional<Sample> rest = load_.read(workload_, {.name = resource}, ready_);
    std::vector<std::string> unknown;
    for (const auto& [given, valid] : container_names(spec_)) {
      const std::optional<Sample> own = load_.read(workload_, {.name = resource, .container = given}, ready_);
      if (!own) unknown.push_back(valid);
      if (own) samples[valid] = *own;
      if (own && rest) rest->ready -= std::min(rest->ready, own->ready);
    }
    if (!rest) return samples;
    for (const std::string& name : unknown) samples[name] = {.without_metrics = rest->without_metrics};
    (unknown.empty() ? samples.begin()->second : samples[unknown.front()]).ready += rest->ready;
    return samples;
  }

  cluster::MetricsApi& load_;
  WorkloadId workload_;
  const WorkloadSpec& spec_;
  std::vector<const Json*> pods_;  // that run, oldest first
  int ready_ = 0;
};

Response list_of(std::string_view api_version, std::string_view kind, const Json& items) {
  if (items.is_null()) return {503, {}, "no metrics"};
  return {200,
          {{"Content-Type", "application/json"}},
          to_line({{"apiVersion", api_version}, {"kind", kind}, {"items", items}})};
}

}  // namespace

// Every request selects by the workload's label: through the pods' selector, or through the metric's.
Response serve_metrics(Context& context, cluster::MetricsApi& load, const Request& request) {
  const auto [path, query] = cut(request.target, '?');
  auto form = parse_form(query);
  const std::string selector = form[form.contains("labelSelector") ? "labelSelector" : "metricLabelSelector"];
  const WorkloadId workload = context.names.workload(std::string(after_last(selector, '=')));
  if (!workload.valid()) return {404};
  Reading reading(context, load, workload);
  const std::string_view metric = after_last(path, '/');
  if (path.starts_with("/apis/metrics."))
    return list_of("metrics.k8s.io/v1beta1", "PodMetricsList", reading.of_resources());
  if (path.starts_with("/apis/external."))
    return list_of("external.metrics.k8s.io/v1beta1", "ExternalMetricValueList", reading.of_series(metric));
  return list_of("custom.metrics.k8s.io/v1beta2", "MetricValueList",
                 contains(path, "/services/") ? reading.of_series(metric) : reading.of_pods(metric));
}

}  // namespace scalerace::recording
