#pragma once

#include <string>

#include "analysis/explain/explanation.h"
#include "reports/document/document.h"

namespace scalerace::reports {

Document document(const explain::Explanation& explanation);
std::string json(const explain::Explanation& explanation);

}  // namespace scalerace::reports
