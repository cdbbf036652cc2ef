#pragma once

#include <string>

#include "analysis/prevent/prevention.h"
#include "reports/document/document.h"

namespace scalerace::reports {

Document document(const prevent::Prevention& prevention);
std::string json(const prevent::Prevention& prevention);

}  // namespace scalerace::reports
