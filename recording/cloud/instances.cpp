#include "recording/cloud/instances.h"

#include <fmt/format.h>
#include <boost/property_tree/xml_parser.hpp>

#include "input/text.h"
#include "models/mcm/settings.h"
#include "recording/object_names.h"

namespace scalerace::recording {

std::string availability_zone(const NodeGroupSpec& group) {
  return group.zone.empty() ? fmt::format("{}a", kRegion) : valid_name(group.zone, 0);
}

std::string instance_id(MachineId machine) { return fmt::format("i-{:017}", machine.value + 1); }

MachineId machine_with_instance_id(std::string_view id) {
  if (!take(id, "i-00000000")) return {};
  return {std::max(value_of(id), 0) - 1};
}

// MCM's provider puts the region where the autoscaler's puts the zone.
std::string provider_id(const NodeGroupSpec& group, MachineId machine) {
  return fmt::format("aws:///{}/{}", group.provider == mcm::kProvider ? kRegion : availability_zone(group),
                     instance_id(machine));
}

std::string element(std::string_view name, std::string_view xml) {
  return fmt::format("<{0}>{1}</{0}>", name, xml);
}

std::string text_element(std::string_view name, std::string_view text) {
  return element(name, boost::property_tree::xml_parser::encode_char_entities(std::string(text)));
}

Response xml_response(int status, std::string xml) {
  return {status, {{"Content-Type", "text/xml"}}, std::move(xml)};
}

}  // namespace scalerace::recording
