// The `kubernetes` provider spells an object in snake case, with each nested map as a list of one block.
#include <array>

#include "import/terraform/attributes.h"
#include "import/terraform/objects.h"

namespace scalerace::manifests::terraform {
namespace {

struct TypedKind {
  std::string_view type;  // less `kubernetes_` and the version
  std::string_view api_version;
  std::string_view kind;
};

constexpr auto kTypedKinds = std::to_array<TypedKind>({
    {"deployment", "apps/v1", "Deployment"},
    {"stateful_set", "apps/v1", "StatefulSet"},
    {"daemon_set", "apps/v1", "DaemonSet"},
    {"daemonset", "apps/v1", "DaemonSet"},
    {"job", "batch/v1", "Job"},
    {"cron_job", "batch/v1", "CronJob"},
    {"pod", "v1", "Pod"},
    {"config_map", "v1", "ConfigMap"},
    {"namespace", "v1", "Namespace"},
    {"persistent_volume", "v1", "PersistentVolume"},
    {"persistent_volume_claim", "v1", "PersistentVolumeClaim"},
    {"storage_class", "storage.k8s.io/v1", "StorageClass"},
    {"limit_range", "v1", "LimitRange"},
    {"resource_quota", "v1", "ResourceQuota"},
    {"horizontal_pod_autoscaler", "autoscaling/v2", "HorizontalPodAutoscaler"},
    {"pod_disruption_budget", "policy/v1", "PodDisruptionBudget"},
    {"priority_class", "scheduling.k8s.io/v1", "PriorityClass"},
});

const TypedKind* find_typed_kind(std::string_view type) {
  if (!take(type, "kubernetes_")) return nullptr;
  if (is_one_of(after_last(type, '_'), {"v1", "v2", "v2beta2"})) type = before_last(type, '_');
  const auto* const found = std::ranges::find(kTypedKinds, type, &TypedKind::type);
  return found == kTypedKinds.end() ? nullptr : found;
}

std::string camel_case_of(std::string_view key) {
  if (key == "target_cpu_utilization_percentage") return "targetCPUUtilizationPercentage";
  if (key == "timezone") return "timeZone";
  if (key == "storage_provisioner") return "provisioner";
  std::string name;
  for (const std::string_view word : tokens_of(key, "_")) {
    const size_t start = name.size();
    name += word;
    if (start > 0 && word[0] >= 'a' && word[0] <= 'z') name[start] = static_cast<char>(word[0] - 'a' + 'A');
  }
  return name;
}

// The field that is a list of these blocks. Empty for a block that stands for a map.
std::string list_of_blocks(std::string_view key, std::string_view parent) {
  if (key == "policy") return "policies";
  if (is_one_of(key, {"container", "init_container", "volume", "toleration", "port", "metric", "limit",
                      "topology_spread_constraint", "node_selector_term", "volume_claim_template"}))
    return camel_case_of(key) + "s";
  const bool is_list =
      is_one_of(key,
                {"match_expressions", "match_fields", "match_label_expressions", "allowed_topologies"}) ||
      key.starts_with("preferred_") || (key.starts_with("required_") && parent != "node_affinity");
  return is_list ? camel_case_of(key) : "";
}

// A state has 0 or "" for what is not set.
bool is_unset(std::string_view key, const Value& value) {
  if (value.is_scalar() && value.text().empty()) return true;
  return is_blank(value) ||
         (value.text() == "0" &&
          is_one_of(key, {"average_utilization", "target_cpu_utilization_percentage", "min_domains",
                          "completions", "active_deadline_seconds", "starting_deadline_seconds"}));
}

// Attributes that are maps, such as labels and requests, keep their keys.
Value fields_of_block(const Value& block, std::string_view name) {
  if (!block.is_map()) return block.is_null() ? Value::map().placed_at(block) : block;
  enforce_entry_limit(block.members().size(), block);
  Value fields = Value::map().placed_at(block);
  for (const auto& [key, value] : block.members()) {
    if (is_unset(key, value)) continue;
    const std::string_view own_key = key;
    const auto convert = [&](const Value& inner) { return fields_of_block(inner, own_key); };
    if (const std::string list = list_of_blocks(key, name); value.is_list() && !list.empty()) {
      fields.set(list, with_children(value, convert));
    } else {
      const bool is_block = value.is_list() && !first_item(value).is_scalar();
      fields.set(camel_case_of(key), is_block ? convert(first_item(value)) : without_nulls(value));
    }
  }
  return fields;
}

}  // namespace

std::string_view kind_of_type(std::string_view type) {
  const TypedKind* typed = find_typed_kind(type);
  return typed == nullptr ? "" : typed->kind;
}

Value object_of_typed(std::string_view type, const Value& values) {
  const TypedKind* typed = find_typed_kind(type);
  if (typed == nullptr) return {};
  Value object = fields_of_block(values, "");
  const bool is_first_hpa = typed->kind == "HorizontalPodAutoscaler" && is_blank(object["spec"]["metrics"]) &&
                            (is_blank(object["spec"]["behavior"]) || is_hidden(object["spec"]["behavior"]));
  object.set("apiVersion", text_at(is_first_hpa ? "autoscaling/v1" : typed->api_version, values));
  object.set("kind", text_at(typed->kind, values));
  return object;
}

}  // namespace scalerace::manifests::terraform
