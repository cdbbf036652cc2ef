// Finds the resources of a state, or of one side of a plan.
#include "import/terraform/attributes.h"
#include "import/terraform/objects.h"
#include "import/terraform/references.h"
#include "import/terraform/terraform.h"

namespace scalerace::manifests::terraform {
namespace {

Value resource_at(const std::string& address, const Value& entry, Value values) {
  // The provider makes a name from its prefix, or the other way round, and marks only the one that was given.
  for (const auto& [name, prefix] :
       {std::pair{"name", "name_prefix"}, {"node_group_name", "node_group_name_prefix"}}) {
    if (values[name].text() == kSensitive) values.erase(prefix);
    if (values[prefix].text() == kSensitive) values.set(name, values[prefix]);
  }
  return only(entry, {"type", "mode"}).with("address", text_at(address, entry)).with("values", values);
}

std::string key_suffix(const Value& key) {
  if (!key.is_scalar()) return {};
  return key.is_quoted() ? fmt::format("[\"{}\"]", key.text()) : fmt::format("[{}]", key.text());
}

// A deposed object is the old one of a replacement, which is about to be destroyed.
bool is_deposed(const Value& entry) { return entry.find("deposed") || entry.find("deposed_key"); }

void add_module(const Value& module, Resources& resources) {
  const std::string prefix = module["address"].is_scalar() ? module["address"].text() + "." : "";
  for (const Value& entry : module["resources"].items()) {
    if (is_deposed(entry) || !entry["kept"].is_map()) continue;
    // Terraform 0.12 leaves the module and the key out of an address.
    std::string address = entry["address"].text();
    if (!address.starts_with("module.")) address.insert(0, prefix);
    if (!address.ends_with(']')) address += key_suffix(entry["index"]);
    resources[address] = resource_at(address, entry, entry["kept"]);
  }
  for (const Value& child : module["child_modules"].items()) add_module(child, resources);
}

Resources resources_in(const Value& values) {
  Resources resources;
  add_module(values["root_module"], resources);
  return resources;
}

Resources resources_of_raw_state(const Value& state) {
  Resources resources;
  for (const Value& entry : state["resources"].items()) {
    const std::string name = fmt::format(
        "{}{}{}{}.{}", entry["module"].text(), entry["module"].is_null() ? "" : ".",
        entry["mode"].text() == "data" ? "data." : "", entry["type"].text(), entry["name"].text());
    for (const Value& instance : entry["instances"].items()) {
      if (is_deposed(instance) || !instance["kept"].is_map()) continue;
      const std::string address = name + key_suffix(instance["index_key"]);
      resources[address] = resource_at(address, entry, instance["kept"]);
    }
  }
  return resources;
}

Resources resources_before(const Value& plan) {
  Resources resources = resources_in(plan["prior_state"]["values"]);
  for (const Value& change : plan["resource_changes"].items()) {
    if (is_deposed(change) || !change["keptBefore"].is_map()) continue;
    const std::string& address = change["address"].text();
    if (change["previous_address"].text() != address) resources.erase(change["previous_address"].text());
    resources[address] = resource_at(address, change, change["keptBefore"]);
  }
  return resources;
}

// A GKE cluster repeats the pools that are resources of their own, even those that the plan deletes.
void forget_pools(const std::set<std::string>& names, Resources& resources) {
  for (auto& [address, resource] : resources) {
    if (!resource["values"]["node_pool"].is_list()) continue;
    Value& pools = resource.edit("values").edit("node_pool");
    pools = with_children(pools, [&](const Value& pool) {
      return names.contains(pool["name"].text()) ? std::nullopt : std::optional(pool);
    });
  }
}

// `planned_values` lacks the data sources that were read, and all that -target leaves out. What a plan only
// forgets goes on running.
Resources resources_after(const Value& plan) {
  Resources resources = resources_before(plan);
  std::set<std::string> separate_pools;
  for (const auto& [address, resource] : resources) {
    if (resource["type"].text() == "google_container_node_pool")
      separate_pools.insert(resource["values"]["name"].text());
  }
  const Resources planned = resources_in(plan["planned_values"]);
  for (const auto& [address, resource] : planned) resources[address] = resource;
  for (const Value& change : plan["resource_changes"].items()) {
    if (is_deposed(change)) continue;
    const std::string& address = change["address"].text();
    const std::span<const Value> actions = change["actions"].items();
    if (actions.size() == 1 && actions.front().text() == "delete") resources.erase(address);
    const Value values = planned.contains(address) ? planned.at(address)["values"] : change["kept"];
    if (!values.is_map() || !change["kept"].is_map()) continue;
    resources[address] = resource_at(
        address, change,
        hide_marked(hide_marked(values, change["sensitive"], kSensitive), change["unknown"], kUnknown));
  }
  forget_pools(separate_pools, resources);
  return resources;
}

void check_document(const Value& document, Notes& notes) {
  const Value& format = document["format_version"];
  if (format.is_scalar() && !is_one_of(cut(format.text(), '.').first, {"0", "1"}))
    refuse_value(format, "format_version", "a known format of Terraform's JSON",
                 "Formats 0.x and 1.x are read.");
  if (is_true(document["errored"])) {
    notes.stop_unless_allowed("terraform.errored", "planning failed, so the plan may lack any change",
                              "Fix what `terraform plan` reports.", document["errored"]);
  }
  if (!is_blank(document["deferred_changes"]))
    notes.assumptions.add("The plan defers some changes, and those are left out.");
}

// Two files may have one address for different things, or describe one thing twice.
std::string identity_of(const Value& values) {
  return first_given({known_at(values, "node_group_name"), known_at(values, "name"), known_at(values, "id"),
                      known_at(values, "autoscaling_group_name")})
      .text();
}

}  // namespace

bool is_plan(const Value& document) {
  return document["planned_values"].is_map() || document["resource_changes"].is_list();
}

bool add_document(const Value& document, Side side, Inventory& inventory, Notes& notes) {
  Resources resources;
  if (is_plan(document)) {
    resources = side == Side::kBefore ? resources_before(document) : resources_after(document);
  } else if (document.find("format_version") &&
             (document["values"].find("root_module") || document.members().size() == 1)) {
    resources = resources_in(document["values"]);
  } else if (document["version"].text() == "4" &&
             (document.find("lineage") || document.find("terraform_version"))) {
    resources = resources_of_raw_state(document);
  } else {
    return false;
  }
  check_document(document, notes);
  const SensitiveTexts secrets(document);
  if (document["format_version"].text() == "0.1") {
    for (auto& [address, resource] : resources) resource.set("values", secrets.hidden_in(resource["values"]));
  }
  for (const auto& [address, resource] : resources) {
    const std::string& type = resource["type"].text();
    if (type.starts_with("kube") || type == "helm_release") {
      if (resource["mode"].text() != "data") add_objects(resource, secrets, inventory, notes);
    } else {
      inventory.add_resource({identity_of(resource["values"]), address, type},
                             with_references(resource, resources, document));
    }
  }
  return true;
}

}  // namespace scalerace::manifests::terraform
