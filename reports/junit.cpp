#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "reports/document/escape.h"
#include "reports/sections/sections.h"
#include "reports/test_report.h"

namespace scalerace::reports {
namespace {

std::string junit_counts(std::span<const CaseOutcome> cases) {
  return fmt::format(R"(tests="{}" failures="{}" errors="0")", cases.size(),
                     std::ranges::count_if(cases, &CaseOutcome::failed));
}

std::string junit_case(const CaseOutcome& outcome) {
  std::string xml =
      fmt::format("    <testcase classname=\"{}\" name=\"{}\" file=\"{}\">\n",
                  escape_xml(outcome.scenario.name), escape_xml(outcome.name), escape_xml(outcome.file));
  if (outcome.failed()) {
    const std::vector<std::string> reasons = failure_reasons(outcome);
    xml += fmt::format("      <failure message=\"{}\">", escape_xml(reasons.front()));
    for (const std::string& reason : reasons) xml += escape_xml(reason) + "\n";
    xml += fmt::format("Replay: {}</failure>\n", escape_xml(shell_command(replay_of(outcome))));
  } else if (!outcome.finished()) {
    xml += "      <skipped message=\"interrupted\"/>\n";
  }
  const std::string basis =
      fmt::format("Policy {}, {}. Modelled: {}.", outcome.policy, describe_seeds(outcome.seeds),
                  describe_releases(outcome.scenario.releases));
  return xml + fmt::format("      <system-out>{}</system-out>\n    </testcase>\n", escape_xml(basis));
}

}  // namespace

std::string junit(const TestResult& result) {
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"scalerace\" {}>\n",
                  junit_counts(result.cases));
  for (auto first = result.cases.begin(); first != result.cases.end();) {
    const auto last = std::find_if(first, result.cases.end(),
                                   [&](const CaseOutcome& outcome) { return outcome.file != first->file; });
    const std::span suite(first, last);
    xml +=
        fmt::format("  <testsuite name=\"{}\" {}>\n", escape_xml(first->scenario.name), junit_counts(suite));
    for (const CaseOutcome& outcome : suite) xml += junit_case(outcome);
    xml += "  </testsuite>\n";
    first = last;
  }
  return xml + "</testsuites>\n";
}

}  // namespace scalerace::reports
