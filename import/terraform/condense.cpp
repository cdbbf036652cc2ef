// Plans and states hold secrets in clear text, and are large. So each resource is cut down as it is read.
#include "import/terraform/attributes.h"
#include "import/terraform/objects.h"
#include "import/terraform/terraform.h"

namespace scalerace::manifests::terraform {
namespace {

using AttributeNames = std::vector<std::string_view>;

// Empty for a type that is not read.
AttributeNames attributes_of_type(std::string_view type) {
  static const std::map<std::string_view, std::string_view> types{
      {"aws_eks_cluster", "name version arn region compute_config kubernetes_network_config"},
      {"aws_eks_node_group",
       "node_group_name node_group_name_prefix cluster_name arn scaling_config instance_types capacity_type "
       "subnet_ids labels taint disk_size update_config force_update_version launch_template version "
       "ami_type resources tags node_repair_config region"},
      {"aws_eks_addon", "addon_name configuration_values"},
      {"aws_eks_fargate_profile", "fargate_profile_name"},
      {"aws_autoscaling_group",
       "name name_prefix arn min_size max_size desired_capacity availability_zones vpc_zone_identifier tag "
       "tags suspended_processes termination_policies capacity_rebalance instance_refresh warm_pool "
       "max_instance_lifetime mixed_instances_policy launch_template launch_configuration region "
       "instance_maintenance_policy default_instance_warmup health_check_grace_period"},
      {"aws_autoscaling_group_tag", "autoscaling_group_name tag"},
      {"aws_autoscaling_policy", "name autoscaling_group_name"},
      {"aws_autoscaling_schedule", "scheduled_action_name autoscaling_group_name"},
      {"aws_launch_template",
       "id name instance_type image_id block_device_mappings instance_market_options user_data "
       "latest_version default_version"},
      {"aws_launch_configuration", "id name instance_type root_block_device spot_price user_data_base64"},
      {"aws_subnet", "id availability_zone"},
      {"aws_default_subnet", "id availability_zone"},
      {"google_container_cluster",
       "name location zone region node_locations additional_zones initial_node_count node_config node_pool "
       "remove_default_node_pool default_max_pods_per_node cluster_autoscaling enable_autopilot "
       "master_version min_master_version workload_identity_config"},
      {"google_container_node_pool",
       "name name_prefix cluster location zone region node_locations node_count initial_node_count "
       "autoscaling node_config max_pods_per_node upgrade_settings version instance_group_urls"},
      {"azurerm_kubernetes_cluster",
       "name location kubernetes_version current_kubernetes_version default_node_pool auto_scaler_profile "
       "network_profile node_provisioning_profile"},
      {"azurerm_kubernetes_cluster_node_pool",
       "name kubernetes_cluster_id vm_size zones availability_zones auto_scaling_enabled enable_auto_scaling "
       "min_count max_count node_count max_pods node_labels node_taints priority mode os_type "
       "upgrade_settings scale_down_mode orchestrator_version"},
      {"helm_release",
       "name chart repository version values set set_list set_string set_sensitive set_wo postrender "
       "manifest"},
      {"kubernetes_manifest", "manifest"},
      {"kubectl_manifest", "yaml_body sensitive_fields override_namespace"}};
  if (const auto found = types.find(type); found != types.end()) return tokens_of(found->second, " ");
  return kind_of_type(type).empty()
             ? AttributeNames()
             : tokens_of(
                   "metadata spec data value global_default preemption_policy storage_provisioner "
                   "volume_binding_mode allowed_topologies parameters",
                   " ");
}

Value picked(const Value& values, const AttributeNames& names) {
  Value kept = Value::map().placed_at(values);
  for (const std::string_view name : names) put(kept, name, is_true(values) ? values : values[name]);
  return kept;
}

// Cuts down the values of one type of resource, in each of the forms that they have.
class Condenser {
 public:
  Condenser(std::string_view type, AttributeNames names) : type_(type), names_(std::move(names)) {}

  // The provider marks every `yaml_body`, whatever it holds, and Terraform prints it all the same, less its
  // `sensitive_fields`.
  Value sensitive_marks(const Value& marks) const {
    Value kept = picked(marks, names_);
    kept.erase("yaml_body");
    return kept;
  }

  Value values(const Value& all, const Value& marks) const {
    Value kept = picked(all, names_);
    if (kept["manifest"].find("value") && kept["manifest"].find("type"))
      kept.set("manifest", Value(kept["manifest"]["value"]));  // as a raw state wraps it
    if (is_one_of(kept["manifest"]["kind"].text(), {"Secret", "CustomResourceDefinition"}))
      kept.set("manifest", only(kept["manifest"], {"apiVersion", "kind"}));
    // Older files do not mark what the provider's schema calls sensitive.
    for (const char* secrets : {"set_sensitive", "set_wo"}) {
      for (Value& parameter : edit_items(kept, secrets)) {
        if (parameter.is_map()) parameter.set("value", text_at(kSensitive, parameter));
      }
    }
    return hide_marked(kept, sensitive_marks(marks), kSensitive);
  }

  Value instance(const Value& instance) const {
    Value kept = values(instance["attributes"], Value());
    const Value& paths = instance["sensitive_attributes"];
    enforce_entry_limit(paths.items().size(), paths);
    for (const Value& path : paths.items()) {
      std::vector<Value> steps;
      for (const Value& step : path.items())
        steps.push_back(step["value"].is_map() ? step["value"]["value"] : step["value"]);
      if (type_ != "kubectl_manifest" || steps.size() != 1 || steps.front().text() != "yaml_body")
        kept = hide_at(kept, steps);
    }
    return only(instance, {"index_key", "deposed"}).with("kept", kept);
  }

  void add_change(const Value& change, Value& kept) const {
    put(kept, "actions", change["actions"]);
    // A value that the plan marks for the first time was a secret before, too.
    if (change["before"].is_map()) {
      kept.set("keptBefore", hide_marked(values(change["before"], change["before_sensitive"]),
                                         sensitive_marks(change["after_sensitive"]), kSensitive));
    }
    if (change["after"].is_map()) kept.set("kept", values(change["after"], change["after_sensitive"]));
    kept.set("unknown", picked(change["after_unknown"], names_));
    kept.set("sensitive", sensitive_marks(change["after_sensitive"]));
  }

 private:
  std::string_view type_;
  AttributeNames names_;
};

}  // namespace

std::optional<Value> condense(std::string_view list_key, const Value& entry) {
  if (!is_one_of(list_key, {"resources", "resource_changes", "resource_drift"})) return std::nullopt;
  const std::string& type = entry["type"].text();
  if (type.empty() || !(entry["address"].is_scalar() || entry["instances"].is_list())) return std::nullopt;
  const AttributeNames names = attributes_of_type(type);
  if (names.empty() || list_key == "resource_drift") return Value();
  const Condenser condenser(type, names);
  Value kept = only(entry, {"address", "previous_address", "module", "mode", "type", "name", "index",
                            "deposed", "deposed_key", "provider_config_key", "for_each_expression"});
  if (entry["values"].is_map())
    kept.set("kept", condenser.values(entry["values"], entry["sensitive_values"]));
  if (entry["change"].is_map()) condenser.add_change(entry["change"], kept);
  for (const Value& instance : entry["instances"].items())
    kept.edit("instances").push_back(condenser.instance(instance));
  if (type.starts_with("aws_")) {
    put(kept, "expressions",
        only(entry["expressions"],
             {"subnet_ids", "vpc_zone_identifier", "launch_template", "launch_configuration",
              "mixed_instances_policy", "autoscaling_group_name"}));
  }
  return kept;
}

}  // namespace scalerace::manifests::terraform
