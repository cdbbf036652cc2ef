#pragma once

#include <string>

#include "analysis/drill/drill.h"
#include "reports/document/document.h"

namespace scalerace::reports {

// Without `whole` it tells of the worst findings only, and fits a screen.
Document document(const drill::Result& result, bool whole);
std::string json(const drill::Result& result);
// A test case for each drill.
std::string junit(const drill::Result& result);

}  // namespace scalerace::reports
