#include "import/terraform/aws_links.h"

namespace scalerace::manifests::terraform {
namespace {

constexpr size_t kUsualZones = 3;

std::set<std::string> zones_of(std::span<const Value> subnets) {
  std::set<std::string> zones;
  for (const Value& subnet : subnets) zones.insert(known_at(subnet["values"], "availability_zone").text());
  return zones.contains("") ? std::set<std::string>() : zones;
}

// The block that names the template: its `id`, `name` and `version`.
Value template_reference(const Value& values) {
  const Value mixed =
      attribute_at(values, "mixed_instances_policy.launch_template.launch_template_specification");
  // In a plan, the block that is not set is unknown.
  if (is_blank(mixed) || (is_hidden(mixed) && first_item(values["launch_template"]).is_map()))
    return values["launch_template"];
  return Value::map({{"id", attribute_at(mixed, "launch_template_id")},
                     {"name", attribute_at(mixed, "launch_template_name")},
                     {"version", attribute_at(mixed, "version")}});
}

// Terraform holds only a template's latest version.
bool uses_older_version(const Value& reference, const Value& values) {
  const Value given = known_at(reference, "version");
  const int used =
      value_of((given.text() == "$Default" ? known_at(values, "default_version") : given).text());
  // A plan that changes a template does not know the number of the new version.
  const bool gets_new_version =
      values["latest_version"].text() == kUnknown && !known_at(values, "id").is_null();
  return used > 0 && (gets_new_version || used < value_of(values["latest_version"].text()));
}

}  // namespace

AwsLinks::AwsLinks(const Inventory& inventory) {
  for (const auto& [type, kind] : {std::pair{"aws_subnet", "subnet"},
                                   {"aws_default_subnet", "subnet"},
                                   {"aws_launch_template", "template"},
                                   {"aws_launch_configuration", "configuration"}}) {
    for (const auto& [id, resource] : inventory.all(type)) {
      for (const char* attribute : {"id", "name"})
        by_id_.try_emplace({kind, known_at(resource["values"], attribute).text()}, resource);
    }
  }
  for (const char* type :
       {"aws_autoscaling_group_tag", "aws_autoscaling_policy", "aws_autoscaling_schedule"}) {
    for (const Value& resource : managed_resources(inventory, type)) {
      const std::span<const Value> groups = resource["groups"].items();
      const Value target = groups.size() == 1 ? groups.front()["address"]
                                              : known_at(resource["values"], "autoscaling_group_name");
      attachments_[{type, target.text()}].push_back(resource);
    }
  }
}

Value AwsLinks::find(std::string_view kind, const Value& id) const {
  const auto found = by_id_.find({std::string(kind), id.text()});
  return id.text().empty() || found == by_id_.end() ? Value() : found->second;
}

void AwsLinks::offer_zones_of_subnets(const Value& resource, std::string_view path, Group& group,
                                      Notes& notes) const {
  const Value& ids = resource["values"][path];
  if (is_blank(ids)) return;
  const bool is_new = !first_hidden(ids).is_null();
  std::vector<Value> subnets(resource["subnets"].items().begin(), resource["subnets"].items().end());
  for (const Value& id : ids.items()) {
    if (!is_hidden(id)) subnets.push_back(find("subnet", id));
  }
  const size_t count = ids.is_list() ? ids.items().size() : subnets.size();
  const std::set<std::string> zones = zones_of(subnets);
  // A reference may lead to more subnets than the expression picks.
  if (zones.empty() || zones.size() > count || subnets.size() < count) {
    group.unnamed_zones = static_cast<int>(count == 0 ? kUsualZones : std::min(count, kUsualZones));
    return notes.assumptions.add_about(
        group.name,
        "the files do not tell the zones of its subnets. Add the network's state with -f, or set `zones`.");
  }
  Value names;
  for (const std::string& zone : zones) names.push_back(text_at(zone, ids));
  offer_zones(group, names);
  if (is_new) {
    notes.assumptions.add_about(group.name,
                                "its subnets are new, so it is taken to span all that its configuration "
                                "refers to. If it has fewer, set `zones`.");
  }
}

Value AwsLinks::launch_template(const Value& resource, const Group& group, Notes& notes) const {
  const Value& values = resource["values"];
  const Value reference = template_reference(values);
  const Value& configuration = values["launch_configuration"];
  const bool has_configuration = !configuration.text().empty();
  // Where a configuration or a mixed policy is set, the whole of an unset block is unknown.
  if (!has_configuration &&
      (is_blank(reference) || (is_hidden(reference) && is_blank(resource["templates"]) &&
                               resource["type"].text() == "aws_eks_node_group")))
    return {};
  Value found =
      first_given({find("template", known_at(reference, "id")), find("template", known_at(reference, "name")),
                   find("configuration", known_at(values, "launch_configuration"))});
  if (found.is_null() && resource["templates"].items().size() == 1) found = first_item(resource["templates"]);
  const bool is_unnamed = !has_configuration && known_at(reference, "id").is_null() &&
                          known_at(reference, "name").is_null() && is_blank(resource["templates"]);
  if (found.is_null() && is_unnamed && resource["templatesBeside"].items().size() == 1) {
    found = first_item(resource["templatesBeside"]);
    notes.assumptions.add_about(
        group.name,
        "its launch template is taken to be the only one in its module, or the only one with its key.");
  }
  if (found.is_null()) {
    notes.assumptions.add_about(
        group.name, "its launch template is not found in the files, so nothing is taken from it.");
    return text_at(kUnknown, resource);
  }
  if (uses_older_version(reference, found["values"])) {
    notes.assumptions.add_about(
        group.name, "it uses an older version of its launch template, which is taken to be like the latest.");
  }
  return found["values"];
}

std::vector<Value> AwsLinks::attached_to(const Value& resource, const std::string& asg_name,
                                         std::string_view type) const {
  std::vector<Value> attached;
  for (const std::string& target : {resource["address"].text(), asg_name}) {
    const auto found = attachments_.find({std::string(type), target});
    if (!target.empty() && found != attachments_.end())
      attached.insert(attached.end(), found->second.begin(), found->second.end());
  }
  return attached;
}

}  // namespace scalerace::manifests::terraform
