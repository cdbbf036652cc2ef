#pragma once

#include <string>

#include "analysis/diff/diff.h"
#include "reports/document/document.h"

namespace scalerace::reports {

// The headline, and under it all that a reviewer should know before trusting it.
void add_diff_verdict(Document& document, const DiffResult& result);

// The scenario's name, or its file if another has that name too.
std::string trial_label(const DiffResult& result, const DiffTrial& trial);

}  // namespace scalerace::reports
