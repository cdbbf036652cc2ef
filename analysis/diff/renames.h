#pragma once

#include <map>
#include <string>

#include "scenarios/format/scenario.h"

// Tells a renamed node group or workload from one that was removed and another that was added.
namespace scalerace {

using NewNames = std::map<std::string, std::string>;  // by the old ones

struct Renames {
  NewNames groups;
  NewNames workloads;
};

// Of two scenario documents.
Renames find_renames(const Value& base, const Value& head);

std::string new_name(const std::string& name, const NewNames& names);

// The same for the name in a path such as `workloads.web.volumes`.
std::string new_path(const std::string& path, const Renames& renames);

void apply_renames(const Renames& renames, Scenario& base);

}  // namespace scalerace
