#include "reports/sections/caveats.h"

#include <fmt/format.h>

#include "analysis/waiting.h"
#include "input/words.h"

namespace scalerace::reports {

std::string list_of_checks(const std::vector<CheckKind>& checks) {
  std::vector<std::string> names;
  for (const CheckKind check : checks) names.emplace_back(name_of(check));
  return list_of(names, names.size());
}

std::string verdict_limits(const ScenarioSummary& scenario, bool program_unasked) {
  std::vector<std::string> limits;
  if (program_unasked) limits.emplace_back("the exec: policy was never asked");
  const std::vector<CheckKind>& off = scenario.checks_off;
  if (off.size() == kEnumSize<CheckKind>) {
    limits.emplace_back("every check is switched off");
  } else if (!off.empty()) {
    limits.push_back(fmt::format("{} {} switched off", list_of_checks(off), off.size() == 1 ? "is" : "are"));
  }
  return limits.empty() ? "" : fmt::format(", but {}", fmt::join(limits, ", and "));
}

void add_clean_verdict(Document& document, const std::string& text, const ScenarioSummary& scenario,
                       bool program_unasked) {
  const std::string limits = verdict_limits(scenario, program_unasked);
  document.verdict(text + limits, limits.empty() ? Tone::kGood : Tone::kWarning);
}

std::vector<std::string> pending_at_end(const Judgement& judgement, Time end) {
  std::vector<std::string> workloads;
  for (const Waiting& waiting : waiting_in(judgement, end)) {
    if (waiting.at_end > 0)
      workloads.push_back(fmt::format("{} ({})", waiting.workload, count_of(waiting.at_end, "pod")));
  }
  return workloads;
}

void add_pending_at_end(Document& document, const std::vector<std::string>& workloads,
                        const std::string& which_run) {
  if (workloads.empty()) return;
  document.paragraph(
      {fmt::format("Still pending at the end{}: {}.", which_run, list_of(workloads, 6)), Tone::kWarning});
}

}  // namespace scalerace::reports
