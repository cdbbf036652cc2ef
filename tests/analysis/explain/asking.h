#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/explain/explanation.h"
#include "running/policy_choice.h"

namespace scalerace::explain {

// A scenario to ask questions of, with and without changes.
class Asked {
 public:
  explicit Asked(ScenarioSource source, std::vector<Override> sets = {})
      : source_(std::move(source)), sets_(std::move(sets)) {}
  static Asked about(const std::string& file, const std::vector<Override>& sets = {}) {
    return Asked(ScenarioSource({.scenario = file}), sets);
  }

  Asked with(const SettingValues& lift) const {
    std::vector<Override> sets = sets_;
    for (const SettingValue& change : lift) sets.push_back({change.name, change.value});
    return Asked(source_, sets);
  }

  Subject subject(const std::vector<Override>& further = {}) const {
    std::vector<Override> sets = sets_;
    sets.insert(sets.end(), further.begin(), further.end());
    return {source_, {}, sets};
  }

  Explanation ask(const Question& question, bool try_lifts = true) const {
    const Subject loaded = subject();
    const Variants variants = [this](const std::vector<Override>& further) { return subject(further); };
    return explain(loaded, PolicyChoice().for_scenario(loaded.scenario()), 1, question,
                   try_lifts ? variants : Variants());
  }

  // A plain run, which owes nothing to `explain`.
  std::vector<NamedSeries> series() const {
    const Subject loaded = subject();
    return loaded.run(PolicyChoice().for_scenario(loaded.scenario()), {.with_causes = false})
        .judgement.series;
  }

 private:
  ScenarioSource source_;
  std::vector<Override> sets_;
};

inline std::string cause_of(const Answer& answer) {
  return answer.cause ? answer.reasons.at(*answer.cause).rule : "";
}

inline std::string words_of(const SettingValues& lift) {
  std::string words;
  for (const SettingValue& change : lift)
    words += (words.empty() ? "" : " ") + change.name + "=" + change.value;
  return words;
}

}  // namespace scalerace::explain
