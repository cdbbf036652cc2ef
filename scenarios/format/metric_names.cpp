#include "scenarios/format/metric_names.h"

#include <fmt/format.h>

namespace scalerace {
namespace {

const Value& source_of_metric(const Value& metric) {
  const std::string& type = metric["type"].text();
  return metric[type == "Pods" ? "pods" : type == "Object" ? "object" : "external"];
}

// The described object and the selector, whose order does not matter.
std::string subject_of_metric(const Value& source) {
  const Value& selector = source["metric"]["selector"];
  std::set<std::string> terms;
  for (const auto& [key, value] : selector["matchLabels"].members())
    terms.insert("/" + key + ":" + value.text());
  for (const Value& expression : selector["matchExpressions"].items()) {
    std::set<std::string> values;
    for (const Value& value : expression["values"].items()) values.insert(":" + value.text());
    terms.insert(fmt::format("/{}:{}{}", expression["key"].text(), expression["operator"].text(),
                             fmt::join(values, "")));
  }
  const Value& object = source["describedObject"];
  const std::string described =
      object.is_map() ? "/" + object["kind"].text() + "/" + object["name"].text() : "";
  return fmt::format("{}{}", described, fmt::join(terms, ""));
}

}  // namespace

MetricNames::MetricNames(const Value& metrics, bool by_type) {
  for (const Value& metric : metrics.items()) {
    const Value& source = source_of_metric(metric);
    Namesakes& namesakes = by_name_[source["metric"]["name"].text()];
    if (by_type) namesakes.types.insert(metric["type"].text());
    namesakes.subjects.insert(subject_of_metric(source));
  }
}

std::string MetricNames::of(const Value& metric) const {
  const Value& source = source_of_metric(metric);
  std::string name = source["metric"]["name"].text();
  const auto found = by_name_.find(name);
  if (name.empty() || found == by_name_.end()) return {};
  const auto& [types, subjects] = found->second;
  if (types.size() > 1) name += "/" + metric["type"].text();
  if (subjects.size() == 1) return name;
  const std::string subject = subject_of_metric(source);
  return subjects.contains(subject) ? name + subject : "";
}

}  // namespace scalerace
