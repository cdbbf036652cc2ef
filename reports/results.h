#pragma once

#include <string>
#include <vector>

#include "reports/document/document.h"
#include "scenarios/import/examples.h"
#include "scenarios/run/compare.h"
#include "scenarios/run/single.h"
#include "scenarios/run/test_cases.h"

// The report of each command's result, as a document and as JSON text.
namespace scalerace::reports {

// `whole_timeline` is for a post-mortem; without it the report fits a screen.
Document document(const SingleResult& result, bool whole_timeline);
Document document(const CompareResult& result);
Document document(const TestResult& result);
Document document(const std::vector<Example>& examples);

std::string json(const SingleResult& result);
std::string json(const CompareResult& result);
std::string json(const TestResult& result);
std::string json(const std::vector<Example>& examples);

}  // namespace scalerace::reports
