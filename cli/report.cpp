#include "cli/report.h"

#include "reports/test_report.h"

namespace scalerace::cli {

Option junit_option(OutputChoice& choice) {
  return text_option("--junit", "FILE", "Also write the cases as JUnit XML", choice.junit);
}

Reporter::Reporter(const OutputChoice& choice)
    : format_(choice.format), html_(open_output(choice.html)), junit_(open_output(choice.junit)) {}

template <class Result>
void Reporter::print_result(const Result& result) const {
  if (format_ == Format::kJson) {
    print(reports::json(result));
  } else {
    print(reports::document(result), format_);
  }
}

Exit Reporter::report(const CompareResult& result) {
  for (const ScenarioComparison& comparison : result.scenarios) warn(comparison.scenario.warnings);
  print_result(result);
  return Exit::kClean;
}

Exit Reporter::report(const TestResult& result) {
  ScenarioSummary all;
  for (const CaseOutcome& outcome : result.cases) add_basis_of(outcome.scenario, all);
  warn(all.warnings);
  if (junit_) junit_->commit(reports::junit(result));
  print_result(result);
  return result.failed() > 0 ? Exit::kFound : Exit::kClean;
}

}  // namespace scalerace::cli
