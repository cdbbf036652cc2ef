#include "cli/report.h"

#include <algorithm>
#include <iterator>

#include "reports/html/activity/recorder.h"
#include "reports/html/pages.h"
#include "reports/test_report.h"

namespace scalerace::cli {
namespace {

std::string comparison_page(CompareResult result, const std::vector<Contest>& contests,
                            const std::vector<NamedPolicy>& policies) {
  std::vector<std::vector<html::Activity>> activities(result.scenarios.size());
  for (size_t scenario = 0; scenario < activities.size(); ++scenario) {
    ScenarioComparison& comparison = result.scenarios[scenario];
    if (comparison.contrast == Contrast::kNotRun) continue;
    const Subject& subject = contests.at(scenario).subject;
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

Option junit_option(OutputChoice& choice) {
  return text_option("--junit", "FILE", "Also write the cases as JUnit XML", choice.junit);
}

reports::JobId begin_job(const PolicyChoice& policies) {
  reports::JobId job;
  job.add(SCALERACE_VERSION);
  for (const auto& [command, make] : policies.programs) job.add(command);
  return job;
}

void require_plain_shard(const OutputChoice& choice) {
  const bool formatted = choice.format == Format::kMarkdown || choice.format == Format::kCsv;
  if (!choice.shard || !(choice.html || choice.junit || formatted)) return;
  throw InputError({"--shard"}, "a shard is only a part of a result, and is always printed as JSON",
                   "Give --format, --html and --junit to `scalerace merge`.");
}

Reporter::Reporter(const OutputChoice& choice)
    : format_(choice.format),
      html_(open_output(choice.html, kPageOutput)),
      junit_(open_output(choice.junit, kJunitOutput)) {
  require_plain_shard(choice);
}

Exit Reporter::report(const CompareResult& result, const std::vector<Contest>& contests,
                      const std::vector<NamedPolicy>& policies) {
  std::vector<std::string> warnings;
  for (const ScenarioComparison& comparison : result.scenarios)
    std::ranges::move(warnings_of(comparison), std::back_inserter(warnings));
  if (html_) html_->commit(comparison_page(result, contests, policies));
  print_result(result, format_, warnings);
  return Exit::kClean;
}

Exit Reporter::report(const TestResult& result) {
  if (junit_) junit_->commit(reports::junit(result));
  print_result(result, format_, reports::basis_of(result).warnings);
  return result.failed() > 0 ? Exit::kFound : Exit::kClean;
}

Exit Reporter::report(const SweepResult& result) {
  if (html_) html_->commit(html::sweep_page(result, reports::document(result)));
  if (format_ == Format::kCsv) {
    warn(result.scenario.warnings);
    print(reports::csv(result));
  } else {
    print_result(result, format_, result.scenario.warnings);
  }
  return rank(result).cheapest ? Exit::kClean : Exit::kFound;
}

}  // namespace scalerace::cli
