#include <tuple>

#include "import/manifests/operators/operators.h"

namespace scalerace::manifests {
namespace {

// Empty if it selects no pod at all.
std::optional<SelectorTerm> selector_of(const Value& budget) {
  const Value& selector = budget["spec"]["selector"];
  SelectorTerm term;
  for (const auto& [key, value] : selector["matchLabels"].members())
    term.push_back({key, SelectorOperator::kIn, {value.text()}});
  for (const Value& expression : selector["matchExpressions"].items()) {
    const Value op = expression["operator"].placed_at(expression);
    Requirement& requirement =
        term.emplace_back(Requirement{expression["key"].text(), read_enum<SelectorOperator>(op, "operator")});
    for (const Value& value : expression["values"].items()) requirement.values.push_back(value.text());
  }
  if (!selector.is_map() || (term.empty() && budget["apiVersion"].text().ends_with("v1beta1")))
    return std::nullopt;
  return term;
}

// The workloads by namespace and by their pods' labels, so that a budget need not try them all.
class LabelIndex {
 public:
  explicit LabelIndex(Workloads& workloads) {
    for (auto& [id, workload] : workloads) {
      if (workload.pod.is_null()) continue;
      const Labels labels = to_labels(workload.fields["labels"]);
      index_[{id.name_space, "", ""}].push_back(all_.size());
      for (const auto& [key, value] : labels) index_[{id.name_space, key, value}].push_back(all_.size());
      all_.emplace_back(&workload, labels);
    }
  }

  std::vector<Workload*> select(const std::string& name_space, const SelectorTerm& term) {
    std::set<size_t> matching;
    for (const Positions* candidates : narrowest(name_space, term)) {
      for (const size_t position : *candidates) {
        if (matches(term, all_[position].second)) matching.insert(position);
      }
    }
    std::vector<Workload*> selected;
    selected.reserve(matching.size());
    for (const size_t position : matching) selected.push_back(all_[position].first);
    return selected;
  }

 private:
  using Positions = std::vector<size_t>;

  // The workloads with each value of the requirement that leaves the fewest.
  std::vector<const Positions*> narrowest(const std::string& name_space, const SelectorTerm& term) {
    std::vector<const Positions*> best{&index_[{name_space, "", ""}]};
    size_t fewest = best.front()->size();
    for (const Requirement& requirement : term) {
      if (requirement.op != SelectorOperator::kIn) continue;
      std::vector<const Positions*> lists;
      size_t count = 0;
      for (const std::string& value : requirement.values)
        count += lists.emplace_back(&index_[{name_space, requirement.key, value}])->size();
      if (count < fewest) best = std::move(lists);
      fewest = std::min(fewest, count);
    }
    return best;
  }

  std::vector<std::pair<Workload*, Labels>> all_;
  std::map<std::tuple<std::string, std::string, std::string>, Positions> index_;
};

void protect(Workload& workload, const Value& budget, Notes& notes) {
  if (!workload.fields.find("pdb")) return workload.fields.set("pdb", budget);
  workload.fields.set("pdb", Value::map({{"maxUnavailable", integer_at(0, budget)}}).placed_at(budget));
  notes.warnings.add_about(workload.name,
                           "two disruption budgets select its pods, so every eviction is refused.");
}

}  // namespace

void read_disruption_budgets(Workloads& workloads, Reading& reading) {
  const Objects& budgets = reading.inventory.all("PodDisruptionBudget");
  if (budgets.empty()) return;
  LabelIndex index(workloads);
  for (const auto& [id, object] : budgets) {
    if (take_postgres_budget(id, object, workloads)) continue;
    const Value& spec = object["spec"];
    warn_of_typos(spec, {"minAvailable", "maxUnavailable", "selector"}, reading.notes);
    const std::string name = "PodDisruptionBudget/" + id.name;
    const std::optional<SelectorTerm> selector = selector_of(object);
    const std::vector<Workload*> selected =
        selector ? index.select(id.name_space, *selector) : std::vector<Workload*>{};
    Value budget = only(spec, {"minAvailable", "maxUnavailable"});
    if (selected.empty() || is_blank(budget)) {
      reading.notes.ignore(
          name, selected.empty() ? "it selects no workload that is modelled" : "it sets no amount", object);
      continue;
    }
    put(budget, "unhealthyPodEvictionPolicy", spec["unhealthyPodEvictionPolicy"]);
    reading.needed.value(budget, "the budget");
    if (selected.size() > 1) budget.set("name", text_at(id.name, object));
    for (Workload* workload : selected) protect(*workload, budget, reading.notes);
  }
}

}  // namespace scalerace::manifests
