#include <nlohmann/json.hpp>

#include "reports/explain_report.h"
#include "reports/json/json.h"
#include "scenarios/format/parse.h"

namespace scalerace::reports {
namespace {

template <class T, class Convert>
Json json_list(const std::vector<T>& items, Convert convert) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(convert(item));
  return list;
}

Json json_step(const Narrated& step) {
  return {
      {"at", json_seconds(step.record.at)}, {"actor", name_of(step.record.actor)}, {"message", step.message}};
}

Json json_reason(const explain::Reason& reason) {
  Json settings = Json::object();
  for (const explain::Knob& knob : reason.knobs) settings[knob.name] = knob.value;
  return {{"rule", reason.rule},
          {"actor", name_of(reason.actor)},
          {"message", reason.message},
          {"settings", settings},
          {"since", json_seconds(reason.since.value_or(kNever))},
          {"timerEnds", json_seconds(reason.timer.value_or(kNever))},
          {"ended", json_seconds(reason.ended.value_or(kNever))}};
}

Json json_answer(const explain::Answer& answer) {
  return {{"subject", answer.subject},
          {"summary", answer.summary},
          {"reasons", json_list(answer.reasons, json_reason)},
          {"outcome", answer.outcome ? json_step(*answer.outcome) : Json()},
          {"unsettled", answer.unsettled}};
}

Json json_view(const explain::View& view) {
  return {{"actor", name_of(view.actor)},
          {"subject", view.subject},
          {"at", json_seconds(view.since)},
          {"saw", view.saw},
          {"truth", view.truth},
          {"differs", view.differs}};
}

}  // namespace

std::string json(const explain::Explanation& explanation) {
  const ScenarioSummary& scenario = explanation.scenario;
  Json object{{"version", kResultVersion},
              {"command", "explain"},
              {"scenario", scenario.name},
              {"policy", explanation.policy},
              {"seed", explanation.seed},
              {"start", scenario.start ? Json(format_rfc3339(*scenario.start)) : Json()},
              {"at", json_seconds(explanation.at)},
              {"answers", json_list(explanation.answers, json_answer)},
              {"views", json_list(explanation.views, json_view)},
              {"faults", json_list(explanation.faults, json_step)},
              {"before", json_list(explanation.before, json_step)},
              {"after", json_list(explanation.after, json_step)}};
  add_basis(object, scenario);
  return to_text(object);
}

}  // namespace scalerace::reports
