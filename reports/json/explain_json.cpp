#include <nlohmann/json.hpp>

#include "reports/explain_report.h"
#include "reports/json/json.h"

namespace scalerace::reports {
namespace {

Json json_changes(const explain::SettingValues& changes) {
  return json_list(changes,
                   [](const explain::SettingValue& change) { return change.name + "=" + change.value; });
}

Json json_lift(const explain::Answer& answer, const TimeFormat& time) {
  if (!answer.lift) return {};
  const std::optional<explain::Trial>& trial = answer.lift->trial;
  return {{"set", json_changes(answer.lift->set)},
          {"rules", answer.lift->rules},
          {"helps", trial ? Json(trial->helps) : Json()},
          {"effect", trial ? Json(describe_trial(answer, time)) : Json()}};
}

Json json_reason(const explain::Reason& reason) {
  Json settings = Json::object();
  for (const explain::SettingValue& setting : reason.settings) settings[setting.name] = setting.value;
  return {{"rule", reason.rule},
          {"actor", name_of(reason.actor)},
          {"message", reason.message},
          {"settings", settings},
          {"since", json_seconds(reason.since.value_or(kNever))},
          {"timerEnds", json_seconds(reason.timer.value_or(kNever))},
          {"ended", json_seconds(reason.ended.value_or(kNever))},
          {"lift", json_changes(reason.lift)}};
}

Json json_answer(const explain::Answer& answer, const TimeFormat& time) {
  const std::optional<Narrated>& outcome = answer.outcome;
  return {
      {"subject", answer.subject},
      {"summary", answer.summary},
      {"reasons", json_list(answer.reasons, json_reason)},
      {"cause", answer.cause ? Json(answer.reasons[*answer.cause].rule) : Json()},
      {"lift", json_lift(answer, time)},
      {"outcome", outcome ? json_step(outcome->record.at, outcome->record.actor, outcome->message) : Json()},
      {"unsettled", !answer.unsettled.empty()}};
}

Json json_view(const explain::View& view) {
  return {{"actor", name_of(view.actor)},
          {"subject", view.subject},
          {"at", json_seconds(view.since)},
          {"saw", view.saw},
          {"truth", view.truth},
          {"differs", view.differs}};
}

Json json_without_causes(const Violation& violation) {
  Json object = json_violation(violation);
  object.erase("causes");
  return object;
}

}  // namespace

std::string json(const explain::Explanation& explanation) {
  const ScenarioSummary& scenario = explanation.scenario;
  const TimeFormat time{scenario.start, scenario.duration};
  const auto answer = [&](const explain::Answer& one) { return json_answer(one, time); };
  Json object = result_head("explain");
  object.update({{"scenario", scenario.name},
                 {"policy", explanation.policy},
                 {"seed", explanation.seed},
                 {"start", json_start(scenario.start)},
                 {"at", json_seconds(explanation.at)},
                 {"answers", json_list(explanation.answers, answer)},
                 {"views", json_list(explanation.views, json_view)},
                 {"faults", json_steps(explanation.faults)},
                 {"before", json_steps(explanation.before)},
                 {"after", json_steps(explanation.after)},
                 {"violations", json_list(explanation.violations, json_without_causes)}});
  add_basis(object, scenario);
  return to_text(object);
}

}  // namespace scalerace::reports
