#include "models/objects/selectors.h"

#include <algorithm>
#include <charconv>

namespace scalerace {
namespace {

std::optional<int64_t> label_number(const std::string& text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

bool meets_bound(const Requirement& requirement, const std::string& label) {
  if (requirement.values.size() != 1) return false;
  const std::optional<int64_t> value = label_number(label);
  const std::optional<int64_t> bound = label_number(requirement.values.front());
  if (!value || !bound) return false;
  return requirement.op == SelectorOperator::kGt ? *value > *bound : *value < *bound;
}

}  // namespace

bool matches(const Requirement& requirement, const Labels& labels) {
  const auto label = labels.find(requirement.key);
  const bool present = label != labels.end();
  const bool listed = present && std::ranges::count(requirement.values, label->second) > 0;
  switch (requirement.op) {
    case SelectorOperator::kIn: return listed;
    case SelectorOperator::kNotIn: return !listed;
    case SelectorOperator::kExists: return present;
    case SelectorOperator::kDoesNotExist: return !present;
    case SelectorOperator::kGt:
    case SelectorOperator::kLt: return present && meets_bound(requirement, label->second);
  }
  return false;
}

bool matches(const SelectorTerm& term, const Labels& labels) {
  return std::ranges::all_of(term, [&](const Requirement& one) { return matches(one, labels); });
}

bool matches(const Labels& selector, const Labels& labels) { return std::ranges::includes(labels, selector); }

bool tolerates(const Toleration& toleration, const Taint& taint) {
  if (toleration.effect && *toleration.effect != taint.effect) return false;
  if (!toleration.key.empty() && toleration.key != taint.key) return false;
  return toleration.op == TolerationOperator::kExists || toleration.value == taint.value;
}

bool tolerates(const std::vector<Toleration>& tolerations, const Taint& taint) {
  return std::ranges::any_of(tolerations, [&](const Toleration& one) { return tolerates(one, taint); });
}

}  // namespace scalerace
