#include <fmt/format.h>

#include <algorithm>

#include "import/manifests/cluster.h"
#include "import/manifests/gaps.h"
#include "import/manifests/machines/type_change.h"
#include "import/manifests/manifests.h"
#include "import/manifests/values.h"
#include "import/manifests/workloads/overrides.h"
#include "input/scalars.h"
#include "models/all/models.h"
#include "models/mcm/settings.h"

namespace scalerace {
namespace manifests {
namespace {

constexpr int64_t kGuessedBytesPerCore = int64_t{4} << 30;

std::optional<int> optional_count(const Value& fields, std::string_view key) {
  return fields[key].is_null() ? std::nullopt : std::optional(read_int(fields[key], key));
}

bool is_whole_size(const ResourceList& amounts) {
  return amounts.contains("cpu") && amounts.contains("memory");
}

// A machine type lists its GPUs as `gpu`; pods ask for them under the vendor's name.
ResourceList as_node_resources(ResourceList resources) {
  if (const auto gpus = resources.extract("gpu")) resources.try_emplace("nvidia.com/gpu", gpus.mapped());
  std::erase_if(resources, [](const auto& resource) { return resource.second.milli == 0; });
  return resources;
}

bool has_spot_label(const Value& labels) {
  return labels["eks.amazonaws.com/capacityType"].text() == "SPOT" ||
         labels["karpenter.sh/capacity-type"].text() == "spot" ||
         labels["kubernetes.azure.com/scalesetpriority"].text() == "spot" ||
         is_true(labels["cloud.google.com/gke-spot"]) || is_true(labels["cloud.google.com/gke-preemptible"]);
}

// Removes the labels that the manifests give for another machine type than the group now has.
void drop_labels_of_old_type(Value& fields, const Group& origin) {
  for (const auto& [key, value] : origin.fields["node"]["labels"].members()) {
    if (is_label_of_type(key) && place_of(fields["node"]["labels"][key]) == place_of(value))
      fields.edit("node").edit("labels").erase(key);
  }
}

// Fills in one document, whose fields may come from anywhere.
class Completer {
 public:
  Completer(const Cluster& cluster, Value& document) : cluster_(cluster), document_(document) {
    for (const Group& group : cluster.groups) groups_[group.name] = &group;
  }

  Completion run(const std::map<std::string, std::string>& originals) {
    report_stops(cluster_.notes, document_, completion_.gaps);
    for (size_t index = 0; index < document_["nodeGroups"].items().size(); ++index) {
      Value& fields = document_.edit("nodeGroups").edit(index);
      if (fields["name"].is_scalar()) complete_group(fields);
    }
    report_unknown_sizes(unknown_sizes_, cluster_.is_shoot, completion_.gaps);
    switch_off_absent_autoscaler();
    complete_workloads(cluster_, originals, document_, assumptions_, completion_.gaps);
    report_nothing_to_run(cluster_, document_, completion_.gaps);
    assumptions_.append_to(completion_.assumptions);
    return std::move(completion_);
  }

 private:
  // Null for a group that only the scenario has.
  const Group* origin_of(const Value& fields) const {
    const std::string& name = fields["name"].text();
    if (groups_.contains(name)) return groups_.at(name);
    // A copy keeps its original's place.
    const auto original = groups_.find(name.substr(0, name.rfind('-')));
    return original != groups_.end() && place_of(original->second->fields) == place_of(fields)
               ? original->second
               : nullptr;
  }

  void complete_group(Value& fields) {
    const Group* origin = origin_of(fields);
    if (fields["provider"].is_null() && cluster_.provider)
      fields.set("provider", text_at(name_of(*cluster_.provider), fields));
    if (origin != nullptr) complete_bounds(fields, *origin);
    if (fields["node"].is_null() || fields["node"].is_map())
      complete_node(fields, origin ? *origin : Group());
    if (fields["pricePerHour"].is_null()) complete_price(fields, origin && origin->has_spot_nodes);
  }

  void complete_price(Value& fields, bool has_spot_nodes) {
    const std::optional<MachineType> type = find_machine_type(fields["machineType"].text());
    if (!type || !type->price_per_hour) return;
    fields.set("pricePerHour", Value::real(*type->price_per_hour).placed_at(fields["machineType"]));
    const std::string name = fields["name"].text();
    assumptions_.add_about(
        name, fmt::format("a node costs its on-demand list price in US dollars ({}), since no pricePerHour "
                          "is given.",
                          origin_of_prices(type->cloud)));
    if (has_spot_nodes || has_spot_label(fields["node"]["labels"]))
      assumptions_.add_about(name, "spot nodes are priced like on-demand ones, though they cost less.");
  }

  void complete_bounds(Value& fields, const Group& origin) {
    const std::string name = fields["name"].text();
    const std::optional<int> given_size = optional_count(fields, "size");
    if (fields["max"].is_null()) {
      const int size = given_size.value_or(origin.size.value_or(0));
      if (fields["min"].is_null()) fields.set("min", integer_at(size, fields));
      fields.set("max", integer_at(std::max(size, read_int(fields["min"], "min")), fields));
      assumptions_.add_about(name,
                             fmt::format("no bounds are given, so the group keeps its size. To let it scale: "
                                         "--set nodeGroups.{0}.min=1 --set nodeGroups.{0}.max=10",
                                         cluster_.groups.size() == 1 ? name : "NAME"));
    }
    const int min = optional_count(fields, "min").value_or(0);
    const int max = std::max(min, read_int(fields["max"], "max"));
    if (given_size) return;
    if (!origin.size) return completion_.groups_without_size.push_back(name);
    fields.set("size", integer_at(std::clamp(*origin.size, min, max), fields));
    if (*origin.size < min || *origin.size > max) {
      assumptions_.add_about(
          name, "the size in the manifests is outside the bounds, so the group starts at the nearer one.");
    }
  }

  std::optional<ResourceList> estimate(const Value& fields, const Group& origin, bool is_own_type) const {
    const std::string& type = fields["machineType"].text();
    const Provider provider =
        fields["provider"].is_null() ? all_providers().front() : provider_named(fields["provider"]);
    std::optional<MachineType> machine = find_machine_type(type);
    const ResourceList* given = nullptr;
    if (is_own_type && is_whole_size(origin.capacity)) {
      given = &origin.capacity;
    } else if (cluster_.machine_types.contains(type)) {
      given = &cluster_.machine_types.at(type);
    }
    if (given != nullptr && is_whole_size(*given)) {
      if (!machine) machine.emplace();
      machine->capacity = *given;
    }
    if (!machine) return std::nullopt;
    const bool is_managed = !fields["node"]["labels"]["eks.amazonaws.com/nodegroup"].is_null();
    return allocatable_of(*machine, provider, is_managed, origin.kubelet);
  }

  // Real nodes give the size of their own type. If the manifests declare another, which has a known size,
  // the nodes are about to be replaced.
  bool is_like_its_nodes(const Value& fields, const Group& origin, bool is_own_type) {
    const std::string& type = fields["machineType"].text();
    if (origin.measured_type.empty()) return is_own_type;
    if (type == origin.measured_type) return true;
    if (!is_own_type) return false;
    const bool is_known = estimate(fields, origin, is_own_type).has_value();
    assumptions_.add_about(
        fields["name"].text(),
        is_known ? fmt::format("the nodes are {} as declared, though those in the export are {}.", type,
                               origin.measured_type)
                 : fmt::format("the size of {} is unknown, so the nodes are like the export's, which are {}.",
                               type, origin.measured_type));
    return !is_known;
  }

  void complete_node(Value& fields, const Group& origin) {
    const std::string name = fields["name"].text();
    const auto lacks = [&](const char* resource) { return fields["node"][resource].is_null(); };
    // What was measured or promised holds only for the machine type that the manifests name.
    const bool is_own_type = fields["machineType"] == origin.fields["machineType"];
    const bool is_measured = is_like_its_nodes(fields, origin, is_own_type);
    if (!is_measured) drop_labels_of_old_type(fields, origin);
    ResourceList amounts = is_measured ? origin.allocatable : ResourceList();
    if (is_own_type) amounts.insert(origin.tagged.begin(), origin.tagged.end());
    if ((lacks("cpu") && !amounts.contains("cpu")) || (lacks("memory") && !amounts.contains("memory"))) {
      if (const std::optional<ResourceList> estimated = estimate(fields, origin, is_own_type)) {
        amounts.insert(estimated->begin(), estimated->end());
        assumptions_.add_about(
            name,
            "the nodes' allocatable size is estimated, as the machine's less what the kubelet reserves.");
      }
    }
    const Value source = first_given({fields["machineType"], fields});
    const Value node = resources_at(as_node_resources(std::move(amounts)), source);
    for (const auto& [resource, amount] : node.members()) {
      if (lacks(resource.c_str())) fields.edit("node").set(resource, amount);
    }
    if (!lacks("cpu") && lacks("memory") && !is_memory_requested()) guess_memory(fields);
    if ((lacks("cpu") || lacks("memory")) && optional_count(fields, "max").value_or(0) > 0)
      unknown_sizes_.push_back(fields);
  }

  bool is_memory_requested() {
    if (!memory_is_requested_) {
      memory_is_requested_ = std::ranges::any_of(document_["workloads"].items(), [](const Value& workload) {
        return !workload["requests"]["memory"].is_null() || !workload["limits"]["memory"].is_null();
      });
    }
    return *memory_is_requested_;
  }

  void guess_memory(Value& fields) {
    const int64_t cpu = std::min(read_quantity(fields["node"]["cpu"], "cpu"), Quantity::whole(1024)).milli;
    const Value memory =
        Value::plain(to_string(Quantity{cpu * kGuessedBytesPerCore})).placed_at(fields["node"]);
    fields.edit("node").set("memory", memory);
    assumptions_.add_about(fields["name"].text(),
                           "the nodes have 4Gi of memory for each core; no pod requests any.");
  }

  // Gardener deploys no autoscaler for a Shoot whose pools are all fixed.
  std::string why_no_autoscaler() const {
    const auto can_scale = [](const Value& group) {
      return optional_count(group, "max") > optional_count(group, "min").value_or(0);
    };
    if (!cluster_.is_shoot || std::ranges::any_of(document_["nodeGroups"].items(), can_scale))
      return cluster_.autoscaler.why_absent;
    return "No pool's maximum is above its minimum, so Gardener runs no autoscaler.";
  }

  void switch_off_absent_autoscaler() {
    const std::string why = why_no_autoscaler();
    if (why.empty()) return;
    for (size_t index = 0; index < document_["nodeGroups"].items().size(); ++index) {
      Value& fields = document_.edit("nodeGroups").edit(index);
      if (!fields.is_map() || !fields["autoscaled"].is_null()) continue;
      fields.set("autoscaled", Value::boolean(false).placed_at(fields));
      assumptions_.add(why);
    }
  }

  const Cluster& cluster_;
  Value& document_;
  std::map<std::string, const Group*> groups_;
  std::optional<bool> memory_is_requested_;
  std::vector<Value> unknown_sizes_;  // the groups that have one
  Remarks assumptions_;
  Completion completion_;
};

}  // namespace
}  // namespace manifests

Completion Manifests::complete(Value& document, const std::map<std::string, std::string>& originals) const {
  return manifests::Completer(*cluster_, document).run(originals);
}

}  // namespace scalerace
