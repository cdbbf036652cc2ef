#pragma once

#include <string>
#include <vector>

#include "analysis/diff/diff.h"
#include "reports/document/document.h"

namespace scalerace::reports {

Document document(const DiffResult& result);
std::string json(const DiffResult& result);

// Workflow commands of GitHub Actions, which mark the lines that do harm or cannot be judged.
std::string github_annotations(const DiffResult& result);

// What the head rests on, with the base's releases.
ScenarioSummary basis_of(const DiffResult& result);

// The checks, metrics and kinds of finding that are worse in one scenario or drill.
std::vector<std::string> worse_names(const DiffResult& result, const DiffTrial& trial);

}  // namespace scalerace::reports
