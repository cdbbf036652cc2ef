#pragma once

#include <cstdint>
#include <string>

#include "running/subject.h"

namespace scalerace {

// Why a policy that violates no check on this seed is still no fix for what `violating` does. It is empty if
// the policy is one.
std::string shortcoming_of(const Subject& subject, const NamedPolicy& policy, const NamedPolicy& violating,
                           uint64_t seed);

}  // namespace scalerace
