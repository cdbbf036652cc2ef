#pragma once

#include <span>
#include <string>
#include <vector>

#include "checks/judge.h"
#include "models/common/model.h"

// Every controller that is modelled.
namespace scalerace {

const Models& all_models();
Models models_in_use(const ClusterSpec& spec);

const std::vector<Actor>& all_components();
const std::vector<Actor>& all_actors();        // the components first
const std::vector<Provider>& all_providers();  // the default first
Provider provider_named(const Value& name);    // throws InputError

// The releases of the programs that run. One is recorded only if all that it works with was recorded with it.
std::vector<ModelledRelease> releases_in(const ClusterSpec& spec);
// What works together in this cluster, such as `autoscaler 1.30.1 + mcm 0.55.1`, and what has been recorded
// so.
std::vector<std::string> combinations_in(const ClusterSpec& spec);
std::span<const std::string_view> recorded_combinations();

std::vector<ShapeSpec> shapes_of_models(const ClusterSpec& spec);
// The pace of the quickest scaler of that role, if one runs.
std::optional<Pace> pace_of(const ClusterSpec& spec, Role role);
Judge::AddChecks checks_of_models(const ClusterSpec& spec);

}  // namespace scalerace
