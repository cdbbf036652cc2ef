#pragma once

#include <string>

#include "recording/recording.h"
#include "reports/document/document.h"

namespace scalerace::reports {

// The report of `record`. `whole_timeline` is for a post-mortem; without it the report fits a screen.
Document document(const recording::Recording& result, bool whole_timeline);
std::string json(const recording::Recording& result);

}  // namespace scalerace::reports
