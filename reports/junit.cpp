#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "reports/document/escape.h"
#include "reports/sections/caveats.h"
#include "reports/sections/sections.h"
#include "reports/test_report.h"
#include "scenarios/format/words.h"

namespace scalerace::reports {
namespace {

std::string junit_counts(std::span<const CaseOutcome> cases) {
  return fmt::format(R"(tests="{}" failures="{}" errors="0")", cases.size(),
                     std::ranges::count_if(cases, &CaseOutcome::failed));
}

std::string junit_failure(const CaseOutcome& outcome) {
  const std::vector<std::string> reasons = failure_reasons(outcome);
  std::string xml = fmt::format("      <failure message=\"{}\">", escape_xml(reasons.front()));
  for (const std::string& reason : reasons) xml += escape_xml(reason) + "\n";
  if (const std::vector<std::string> cure_test = cure_test_of(outcome); !cure_test.empty()) {
    xml += fmt::format("{}\nTest it as a cure: {}\n", escape_xml(kObservedIsNoGoal),
                       escape_xml(shell_command(cure_test)));
  }
  return xml + fmt::format("Replay: {}</failure>\n", escape_xml(shell_command(replay_of(outcome))));
}

std::string junit_case(const CaseOutcome& outcome, const std::string& label) {
  std::string xml = fmt::format("    <testcase classname=\"{}\" name=\"{}\" file=\"{}\">\n",
                                escape_xml(label), escape_xml(outcome.name), escape_xml(outcome.file));
  if (outcome.failed()) {
    xml += junit_failure(outcome);
  } else if (!outcome.finished()) {
    xml += "      <skipped message=\"interrupted\"/>\n";
  }
  std::string basis =
      fmt::format("Policy {}, {}. Modelled: {}.", outcome.policy, describe_seeds(outcome.seeds),
                  describe_releases(outcome.scenario.releases));
  if (!outcome.pending_at_end.empty())
    basis += " Still pending at the end: " + list_of(pending_at_end(outcome), 6) + ".";
  return xml + fmt::format("      <system-out>{}</system-out>\n    </testcase>\n", escape_xml(basis));
}

}  // namespace

std::string junit(const TestResult& result) {
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"scalerace\" {}>\n",
                  junit_counts(result.cases));
  const std::vector<std::string> labels = scenario_labels(result);
  for (auto first = result.cases.begin(); first != result.cases.end();) {
    const auto last = std::find_if(first, result.cases.end(),
                                   [&](const CaseOutcome& outcome) { return outcome.file != first->file; });
    const std::span suite(first, last);
    const std::string& label = labels[static_cast<size_t>(first - result.cases.begin())];
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", escape_xml(label), junit_counts(suite));
    for (const CaseOutcome& outcome : suite) xml += junit_case(outcome, label);
    xml += "  </testsuite>\n";
    first = last;
  }
  return xml + "</testsuites>\n";
}

}  // namespace scalerace::reports
