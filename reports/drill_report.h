#pragma once

#include <string>

#include "analysis/drill/drill.h"
#include "reports/document/document.h"

namespace scalerace::reports {

Document document(const drill::Result& result);
std::string json(const drill::Result& result);

}  // namespace scalerace::reports
