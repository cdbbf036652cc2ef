#include "cli/report.h"

#include <algorithm>
#include <iterator>

#include "reports/html/activity/recorder.h"
#include "reports/html/pages.h"

namespace scalerace::cli {
namespace {

std::string comparison_page(CompareResult result, const std::vector<CompareInput>& inputs,
                            const std::vector<NamedPolicy>& policies) {
  std::vector<std::vector<html::Activity>> activities(result.scenarios.size());
  for (size_t scenario = 0; scenario < activities.size(); ++scenario) {
    ScenarioComparison& comparison = result.scenarios[scenario];
    if (comparison.contrast == Contrast::kNotRun) continue;
    const Subject& subject = inputs.at(scenario).subject;
    for (size_t policy = 0; policy < policies.size(); ++policy) {
      html::Recorder recorder(subject.scenario(), subject.simulation().names());
      // The page also needs the causes' whole records, which a shard does not keep.
      comparison.policies.at(policy).shown =
          subject.run(policies[policy], {.seed = comparison.shown_seed, .observers = {&recorder}});
      activities[scenario].push_back(recorder.activity());
    }
  }
  return html::compare_page(result, activities, reports::document(result));
}

}  // namespace

reports::JobId begin_job(const PolicyChoice& policies) {
  reports::JobId job;
  job.add(SCALERACE_VERSION);
  for (const auto& [command, make] : policies.programs) job.add(command);
  return job;
}

Reporter::Reporter(const Arguments& given)
    : given_(given),
      html_(open_output(given.html, kPageOutput)),
      junit_(open_output(given.junit, kJunitOutput)) {
  const bool formatted = given.format == Format::kMarkdown || given.format == Format::kCsv;
  if (!given.shard || !(html_ || junit_ || formatted)) return;
  throw InputError({"--shard"}, "a shard is only a part of a result, and is always printed as JSON",
                   "Give --format, --html and --junit to `scalerace merge`.");
}

Exit Reporter::report(const CompareResult& result, const std::vector<CompareInput>& inputs,
                      const std::vector<NamedPolicy>& policies) {
  std::vector<std::string> warnings;
  for (const ScenarioComparison& comparison : result.scenarios)
    std::ranges::move(warnings_of(comparison), std::back_inserter(warnings));
  if (html_) html_->commit(comparison_page(result, inputs, policies));
  print_result(result, given_.format, warnings);
  return Exit::kClean;
}

Exit Reporter::report(const TestResult& result) {
  if (junit_) junit_->commit(reports::junit(result));
  print_result(result, given_.format, reports::basis_of(result).warnings);
  return result.failed() > 0 ? Exit::kFound : Exit::kClean;
}

Exit Reporter::report(const SweepResult& result) {
  if (html_) html_->commit(html::sweep_page(result, reports::document(result)));
  if (given_.format == Format::kCsv) {
    warn(result.scenario.warnings);
    print(reports::csv(result));
  } else {
    print_result(result, given_.format, result.scenario.warnings);
  }
  return rank(result).cheapest ? Exit::kClean : Exit::kFound;
}

Exit Reporter::report(explore::ExploreResult result) {
  reports::Exploration exploration(std::move(result), given_.out.value_or(kFindingsFolder));
  for (reports::FiledFinding& finding : exploration.findings)
    finding.file = save_scenario(finding.file, reports::file_text(exploration.result, finding));
  print_result(exploration, given_.format, exploration.result.scenario.warnings);
  if (!exploration.findings.empty()) return Exit::kFound;
  if (!interrupted()) explore::require_tested(exploration.result);
  return Exit::kClean;
}

}  // namespace scalerace::cli
