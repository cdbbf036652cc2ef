#pragma once

#include <string>
#include <vector>

#include "analysis/compare.h"
#include "analysis/sweep.h"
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
Document document(const std::vector<Example>& examples);

std::string json(const SingleResult& result);
std::string json(const CompareResult& result);
std::string json(const TestResult& result);
std::string json(const SweepResult& result);
std::string json(const std::vector<Example>& examples);

// A row for each setting, with each metric's median and greatest value.
std::string csv(const SweepResult& result);

// Such as `at 50s: nodeGroups.z3.target is 0 under naive, and 3 under intent-ledger`.
std::string describe_divergence(const ScenarioComparison& comparison, const Divergence& divergence);

// The command that runs one setting, on its first violating seed if it has one.
std::vector<std::string> replay_of(const SweepResult& result, size_t point);

// Why a case failed, a sentence each. Empty if it did not.
std::vector<std::string> failure_reasons(const CaseOutcome& outcome);

// The command that repeats the seed that those reasons tell of.
std::vector<std::string> replay_of(const CaseOutcome& outcome);

// If the case failed by holding another policy to `observed`: the command that tests it as a fix.
std::vector<std::string> fix_test_command(const CaseOutcome& outcome);

// Such as `redis (3 of 10 seeds)`, for each workload with a pod that has no node when a run ends.
std::vector<std::string> pending_at_end(const CaseOutcome& outcome);

// For each case, its scenario's name, or its file if another file has a scenario of that name.
std::vector<std::string> scenario_labels(const TestResult& result);

// What the cases rest on. Of several files, each warning names its own, and the assumptions are left out.
ScenarioSummary basis_of(const TestResult& result);

std::string junit(const TestResult& result);

}  // namespace scalerace::reports
