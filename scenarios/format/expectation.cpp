#include "scenarios/format/expectation.h"

#include <fmt/core.h>

#include "input/suggest.h"
#include "input/text.h"

namespace scalerace {
namespace {

constexpr std::string_view kRelationSigns = "<>=!";

}  // namespace

std::optional<Duration> unit_of(Metric metric) {
  switch (metric) {
    case Metric::kNodeHours: return 1h;
    case Metric::kPendingPodSeconds:
    case Metric::kPendingP99:
    case Metric::kDownSeconds:
    case Metric::kOverloadSeconds: return 1s;
    default: return std::nullopt;
  }
}

std::optional<double> parse_amount(std::string_view text, std::optional<Duration> unit) {
  const std::optional<Duration> length = parse_duration(text);
  return length && unit ? to_seconds(*length) / to_seconds(*unit) : parse_number(text);
}

Comparison parse_comparison(std::string_view text, const Location& where, std::optional<Duration> unit) {
  const std::string_view whole = trimmed(text);
  const std::string_view sign = whole.substr(0, whole.find_first_not_of(kRelationSigns));
  const std::string_view operand = trimmed(whole.substr(sign.size()));
  const std::optional<Relation> relation =
      sign.empty() || sign == "=" ? Relation::kEqual : parse_enum<Relation>(sign);
  const std::optional<double> number = parse_amount(operand, unit);
  if (!relation || !number) {
    throw InputError(where, fmt::format("{} is not a comparison", backticked(text)),
                     fmt::format("Write one of < <= == != >= > and then a number{}.",
                                 unit ? R"( or a duration, as in ">= 3" or "< 2m")" : R"(, as in ">= 3")"));
  }
  return {*relation, *number};
}

std::string to_string(const Comparison& comparison) {
  return fmt::format("{} {}", name_of(comparison.relation), comparison.value);
}

MetricKey parse_metric(std::string_view name, const Location& where) {
  if (const std::optional<MetricKey> key = MetricKey::parse(name)) return *key;
  throw InputError(where, fmt::format("there is no metric {}", backticked(name)),
                   name.find('.') == std::string_view::npos
                       ? suggest_name(name, enum_names(Metric{}))
                       : "A workload has workloads.NAME.downSeconds, .pendingP99 and .overloadSeconds.");
}

std::pair<MetricKey, Comparison> parse_requirement(std::string_view text, const Location& where) {
  const size_t sign = text.find_first_of(kRelationSigns);
  if (sign == std::string_view::npos) {
    throw InputError(where, fmt::format("{} compares nothing", backticked(text)),
                     "Write METRIC OP VALUE in quotes, as in 'pendingP99 < 2m'.");
  }
  const MetricKey key = parse_metric(trimmed(text.substr(0, sign)), where);
  return {key, parse_comparison(text.substr(sign), where, unit_of(key.metric))};
}

Override parse_override(std::string_view text, std::string_view option) {
  Location where{fmt::format("{} {}", option, text)};
  const size_t equals = text.find('=');
  const std::string_view path = trimmed(text.substr(0, equals));
  if (equals == std::string_view::npos || path.empty()) {
    throw InputError(where, "this is not PATH=VALUE",
                     fmt::format("Write it as `{} nodeGroups.z3.min=2`.", option));
  }
  return {std::string(path), std::string(text.substr(equals + 1)), std::move(where)};
}

}  // namespace scalerace
