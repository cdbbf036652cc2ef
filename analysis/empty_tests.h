#pragma once

#include <optional>
#include <vector>

#include "scenarios/format/scenario.h"

// What keeps a scenario from passing by testing nothing.
namespace scalerace {

// Why no check outside `allowed` could be violated, if that is so. The error has no place yet.
std::optional<InputError> why_no_check_can_fail(const Scenario& scenario,
                                                const std::vector<CheckKind>& allowed = {});

// Whether the expectation says something of a series that could be false.
bool judges_series(const Expectation& expect);

// These throw InputError if every run would pass, or if a pass would not test what the scenario describes.
void require_case_can_fail(const Scenario& scenario, const Case& wanted, const Location& where);
void require_observed_can_fail(const Scenario& scenario, const Location& where);

}  // namespace scalerace
