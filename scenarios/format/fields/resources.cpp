#include <fmt/core.h>

#include "input/fields/simple_bindings.h"
#include "scenarios/format/fields/declarations.h"

namespace scalerace::fields {

bool is_extended_resource(std::string_view name) {
  return name.find('/') != std::string_view::npos || name == "ephemeral-storage" ||
         name.starts_with("hugepages-") || name.starts_with("attachable-volumes-");
}

Binding resource_list(ResourceList& list) {
  return then(entries(list, quantity), [](const Value& value, Reading&) {
    for (const Member& member : value.members()) {
      if (member.key == "cpu" || member.key == "memory" || is_extended_resource(member.key)) continue;
      throw InputError(
          member.value.where(), fmt::format("unknown resource {}", backticked(member.key)),
          suggest_name(member.key, std::array{"cpu", "memory", "ephemeral-storage", "nvidia.com/gpu"}) +
              " An extended resource has a `/` in its name.");
    }
  });
}

}  // namespace scalerace::fields
