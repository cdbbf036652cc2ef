#pragma once

#include "analysis/prevent/incident.h"

namespace scalerace::prevent {

// The remedies that are worth trying, each once: newer releases, oldest first; the settings that bear on the
// incident's chains of causes, or that lift what `explain` blames; and the request's policies.
std::vector<Remedy> propose(const Incident& incident, const PreventRequest& request);

// Both at once, unless they set the same thing. Two policies are layered.
std::optional<Remedy> combine(const Remedy& one, const Remedy& other);

// The remedy that puts this policy in place of the scenario's.
Remedy policy_remedy(const std::string& policy);

}  // namespace scalerace::prevent
