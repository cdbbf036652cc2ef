#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/explore/search.h"

namespace scalerace::testing {

// The files in scenarios/ beside this one, by stem.
const std::vector<std::string>& healthy_scenarios();
Subject healthy(const std::string& name, const std::vector<std::string>& overrides = {});

// The releases of Gardener's fix, as overrides.
const std::vector<std::string>& first_ledger_releases();

NamedPolicy policy_named(const std::string& name);

// Of the first family within `most` runs in which `check` is violated, or any check if that is empty.
std::optional<std::pair<explore::Shape, explore::Finding>> first_finding(const explore::Search& search,
                                                                         int most,
                                                                         std::optional<CheckKind> check = {});

}  // namespace scalerace::testing
