#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reports/document/document.h"
#include "reports/html/drawing/markup.h"

namespace scalerace::html {

// The whole file: the report's verdict, the warnings, the figures, and then the rest of the report.
std::string frame_page(std::string_view command, std::string_view subject, const Markup& figures,
                       const reports::Document& report, const std::vector<std::string>& warnings = {});

}  // namespace scalerace::html
