#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "input/words.h"
#include "reports/document/escape.h"
#include "reports/document/shell.h"
#include "reports/results.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

// Simulated time, since no result may depend on the wall clock.
double junit_seconds(std::span<const CaseOutcome> cases) {
  double seconds = 0;
  for (const CaseOutcome& outcome : cases) seconds += to_seconds(outcome.scenario.duration);
  return seconds;
}

std::string junit_counts(std::span<const CaseOutcome> cases) {
  return fmt::format(R"(tests="{}" failures="{}" errors="0" time="{:.3f}")", cases.size(),
                     std::ranges::count_if(cases, &CaseOutcome::failed), junit_seconds(cases));
}

// CI systems keep only one result for each class and name. `uses` counts the names of one class.
std::string unique_name(const std::string& name, std::map<std::string, int>& uses) {
  std::string unique = name;
  while (!uses.emplace(unique, 1).second) unique = fmt::format("{} ({})", name, ++uses[name]);
  return unique;
}

std::string junit_failure(const CaseOutcome& outcome) {
  const std::vector<std::string> reasons = failure_reasons(outcome);
  std::string xml = fmt::format("      <failure message=\"{}\">", escape_xml(reasons.front()));
  for (const std::string& reason : reasons) xml += escape_xml(reason) + "\n";
  if (const std::vector<std::string> fix_test = fix_test_command(outcome); !fix_test.empty()) {
    xml += fmt::format("{}\nTest it as a fix: {}\n", escape_xml(kObservedIsNoGoal),
                       escape_xml(shell_command(fix_test)));
  }
  return xml + fmt::format("Replay: {}</failure>\n", escape_xml(shell_command(replay_of(outcome))));
}

std::string junit_case(const CaseOutcome& outcome, const std::string& label, const std::string& name) {
  std::string xml = fmt::format("    <testcase classname=\"{}\" name=\"{}\" file=\"{}\" time=\"{:.3f}\">\n",
                                escape_xml(label), escape_xml(name), escape_xml(outcome.file),
                                junit_seconds({&outcome, 1}));
  if (outcome.failed()) {
    xml += junit_failure(outcome);
  } else if (!outcome.finished()) {
    xml += "      <skipped message=\"interrupted\"/>\n";
  }
  std::string basis =
      fmt::format("Policy {}, {}{}. Modelled: {}.", outcome.policy, describe_seeds(outcome.seeds),
                  verdict_limits(outcome.scenario, outcome.program_unasked()),
                  describe_releases(outcome.scenario.releases));
  if (!outcome.pending_at_end.empty())
    basis += " Still pending at the end: " + list_of(pending_at_end(outcome), 6) + ".";
  for (const std::string& warning : outcome.scenario.warnings) basis += " Warning: " + warning;
  return xml + fmt::format("      <system-out>{}</system-out>\n    </testcase>\n", escape_xml(basis));
}

}  // namespace

std::string junit(const TestResult& result) {
  std::string xml =
      fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"scalerace\" {}>\n",
                  junit_counts(result.cases));
  const std::vector<std::string> labels = scenario_labels(result);
  std::map<std::string, std::map<std::string, int>> names;
  for (auto first = result.cases.begin(); first != result.cases.end();) {
    const auto last = std::find_if(first, result.cases.end(),
                                   [&](const CaseOutcome& outcome) { return outcome.file != first->file; });
    const std::span suite(first, last);
    const std::string& label = labels[static_cast<size_t>(first - result.cases.begin())];
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", escape_xml(label), junit_counts(suite));
    for (const CaseOutcome& outcome : suite)
      xml += junit_case(outcome, label, unique_name(outcome.name, names[label]));
    xml += "  </testsuite>\n";
    first = last;
  }
  return xml + "</testsuites>\n";
}

}  // namespace scalerace::reports
