#pragma once

#include <string>
#include <vector>

#include "analysis/compare.h"
#include "analysis/diff/diff.h"
#include "analysis/sweep_ranking.h"
#include "analysis/test_cases.h"
#include "reports/document/document.h"
#include "running/single.h"
#include "scenarios/format/examples.h"

// The report of each command's result, as a document and as JSON text.
namespace scalerace::reports {

// `whole_timeline` is for a post-mortem; without it the report fits a screen.
Document document(const SingleResult& result, bool whole_timeline);
Document document(const CompareResult& result);
Document document(const TestResult& result);
Document document(const SweepResult& result);
Document document(const DiffResult& result);
Document document(const std::vector<Example>& examples);

std::string json(const SingleResult& result);
std::string json(const CompareResult& result);
std::string json(const TestResult& result);
std::string json(const SweepResult& result);
std::string json(const DiffResult& result);
std::string json(const std::vector<Example>& examples);

// A row for each setting, with each metric's median and greatest value.
std::string csv(const SweepResult& result);

// Such as `at 50s: nodeGroups.z3.target is 0 under naive, and 3 under intent-ledger`.
std::string describe_parting(const ScenarioComparison& comparison, const Parting& parting);

// The command that runs one setting, on its first violating seed if it has one.
std::vector<std::string> replay_of(const SweepResult& result, size_t point);

// What the head's scenarios rest on, with the base's releases.
ScenarioSummary basis_of(const DiffResult& result);

}  // namespace scalerace::reports
