#include "reports/drill_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "input/words.h"
#include "reports/json/json.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

Json json_drill_finding(const drill::Finding& finding) {
  return {{"kind", name_of(finding.harm)},
          {"subject", finding.subject},
          {"seconds", json_seconds(finding.length)},
          {"cause", finding.cause},
          {"fix", json_list(finding.fix, [](const drill::Edit& edit) { return edit.setting(); })}};
}

Json json_drill(const drill::DrillResult& result) {
  return {{"name", name_of(result.drill)},
          {"applies", result.applies},
          {"misfortune", result.misfortune},
          {"findings", json_list(result.findings, json_drill_finding)}};
}

}  // namespace

Document document(const drill::Result& result) {
  Document document;
  document.verdict(fmt::format("{} in {}", count_of(static_cast<int64_t>(result.findings()), "finding"),
                               result.scenario.name),
                   result.findings() > 0 ? Tone::kBad : Tone::kGood);
  add_placement_warning(document, result.scenario);
  for (const drill::DrillResult& one : result.drills) {
    document.heading(fmt::format("{}: {}", name_of(one.drill), one.misfortune));
    std::vector<Text> items;
    for (const drill::Finding& finding : one.findings) {
      std::string text = fmt::format("{} is {} for {}: {}.", finding.subject, name_of(finding.harm),
                                     format_rounded(finding.length), finding.cause);
      for (const drill::Edit& edit : finding.fix)
        text += fmt::format(" Set {} ({}).", edit.setting(), to_string(edit.where));
      items.emplace_back(std::move(text));
    }
    document.list("", std::move(items));
  }
  add_basis(document, result.scenario);
  return document;
}

std::string json(const drill::Result& result) {
  Json object = result_head("drill");
  object.update({{"scenario", result.scenario.name},
                 {"policy", result.policy},
                 {"drills", json_list(result.drills, json_drill)}});
  add_basis(object, result.scenario);
  return to_text(object);
}

}  // namespace scalerace::reports
