#pragma once

#include "models/common/explain/query.h"

namespace scalerace::hpa {

// The rule that decided a sync, with the settings behind it and the change that lifts it.
explain::Reason explain_rule(const explain::Query& query, const HpaSpec& spec,
                             const explain::LastRecord& sync);

}  // namespace scalerace::hpa
