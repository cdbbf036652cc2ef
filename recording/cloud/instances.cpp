#include "recording/cloud/instances.h"

#include <fmt/format.h>
#include <boost/property_tree/xml_parser.hpp>

#include "input/text.h"
#include "models/mcm/settings.h"
#include "recording/object_names.h"

namespace scalerace::recording {

std::string availability_zone(const std::string& zone) {
  return zone.empty() ? fmt::format("{}a", kRegion) : valid_name(zone, 0);
}

std::string instance_id(MachineId machine) { return fmt::format("i-{:017}", machine.value + 1); }

MachineId machine_with_instance_id(std::string_view id) {
  if (!take(id, "i-00000000")) return {};
  return {std::max(value_of(id), 0) - 1};
}

// MCM's provider puts the region where the autoscaler's puts the zone.
std::string provider_id(const NodeGroupSpec& group, const std::string& zone, MachineId machine) {
  return fmt::format("aws:///{}/{}", group.provider == mcm::kProvider ? kRegion : availability_zone(zone),
                     instance_id(machine));
}

// There is no stand-in for EKS, so what the autoscaler would ask it is told like the rest. A real provider
// finds the zone by itself.
NodeSpec advertised_node(const Catalog& catalog, GroupId group, bool asks_eks) {
  const NodeGroupSpec& spec = catalog.spec(group);
  const TemplateSpec& told = spec.node_template;
  NodeSpec node = catalog.node(Catalog::template_shape(group));
  node.labels.erase(std::string(kHostnameLabel));
  for (const auto& [resource, amount] : told.allocatable) node.allocatable[resource] = amount;
  if (told.labels) {
    std::erase_if(node.labels, [&](const auto& label) {
      const bool is_type = label.first == "node.kubernetes.io/instance-type";
      return is_zone_label(label.first) || !(is_type || (spec.managed && asks_eks));
    });
    node.labels.insert(told.labels->begin(), told.labels->end());
  }
  if (told.taints && !(spec.managed && asks_eks)) node.taints = *told.taints;
  return node;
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
