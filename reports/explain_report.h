#pragma once

#include <string>

#include "reports/document/document.h"
#include "scenarios/run/explain/explanation.h"

namespace scalerace::reports {

Document document(const explain::Explanation& explanation);
std::string json(const explain::Explanation& explanation);

}  // namespace scalerace::reports
