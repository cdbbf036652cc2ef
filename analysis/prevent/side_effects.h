#pragma once

#include "analysis/prevent/incident.h"

namespace scalerace::prevent {

// What is wrong with a remedy's run that violates no check, when compared with the incident's run of the same
// timing: it stops or postpones scaling that was right, or does one of the harms that `explore` knows.
std::optional<Objection> side_effect(const Incident& incident, const Judgement& with,
                                     const Judgement& without);

// The incident's checks that the remedy's run violates when it is held to the incident's settings. A lower
// minimum, for example, changes only what `below-min-size` allows.
std::vector<CheckKind> hidden_violations(const Incident& incident, const Variant& remedied);

}  // namespace scalerace::prevent
