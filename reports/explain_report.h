#pragma once

#include <string>

#include "analysis/explain/explanation.h"
#include "reports/document/document.h"
#include "reports/document/words.h"

namespace scalerace::reports {

Document document(const explain::Explanation& explanation);
std::string json(const explain::Explanation& explanation);

// What the run with an answer's lift showed; empty if it was not tried.
std::string describe_trial(const explain::Answer& answer, const TimeFormat& time);

}  // namespace scalerace::reports
