#pragma once

#include <map>
#include <string>
#include <string_view>

#include "models/objects/catalog.h"
#include "recording/system/http.h"

namespace scalerace::recording {

// What the two stand-ins for AWS share.

constexpr const char* kRegion = "us-east-1";

std::string availability_zone(const std::string& zone);
inline std::string instance_type(const NodeGroupSpec& group) {
  return group.machine_type.empty() ? "any" : group.machine_type;
}
std::string instance_id(MachineId machine);
MachineId machine_with_instance_id(std::string_view id);
std::string provider_id(const NodeGroupSpec& group, const std::string& zone, MachineId machine);

// What a provider is to tell the autoscaler of a node of the group.
NodeSpec advertised_node(const Catalog& catalog, GroupId group, bool asks_eks);

// AWS's query protocol: a form in, XML out.
using Form = std::map<std::string, std::string>;
std::string element(std::string_view name, std::string_view xml);
std::string text_element(std::string_view name, std::string_view text);
Response xml_response(int status, std::string xml);

}  // namespace scalerace::recording
