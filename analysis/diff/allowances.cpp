#include "analysis/diff/allowances.h"

#include <fmt/core.h>

#include <algorithm>

#include "input/suggest.h"
#include "input/text.h"

namespace scalerace {

void parse_allowance(const std::string& text, Allowances& allowances) {
  const Override whole = parse_override(text, "--allow");
  const MetricKey key = parse_metric(whole.path, whole.where);
  std::string_view rise = whole.value;
  if (rise.starts_with('+')) rise.remove_prefix(1);
  const bool relative = rise.ends_with('%');
  const std::optional<double> number =
      relative ? parse_number(rise.substr(0, rise.size() - 1)) : parse_amount(rise, unit_of(key.metric));
  if (!number || *number < 0) {
    throw InputError(whole.where, backticked(whole.value) + " is not a rise",
                     fmt::format("Write {0}=+25%, or {0}=+3 for an amount.", whole.path));
  }
  Allowance& allowance = allowances[key];
  (relative ? allowance.percent : allowance.amount) = *number;
  allowance.given = true;
  Allowance& cost = allowances[Metric::kCost];
  if (key.metric == Metric::kNodeHours && !cost.given) cost.percent = allowance.percent;
}

std::vector<MetricKey> workload_metrics(const Allowances& allowances) {
  std::vector<MetricKey> keys;
  for (const auto& [key, allowance] : allowances) {
    if (key.of_workload()) keys.push_back(key);
  }
  return keys;
}

bool rises_too_far(const MetricKey& key, double before, double after, const Allowances& allowances) {
  // A pod that waits 15 ms for the scheduler where it waited 10 is no reason to stop a change.
  const double least = unit_of(key.metric) == 1s ? 1 : 0;
  const Allowance allowed = allowances.contains(key) ? allowances.at(key) : Allowance();
  // The margin keeps a rise of exactly the allowance, such as from 10 to 11, within it.
  return after - before > std::max({before * allowed.percent / 100, allowed.amount, least}) + 1e-9;
}

}  // namespace scalerace
