#include <iterator>
#include <ranges>

#include "input/fields/flags.h"
#include "scenarios/format/fields/declarations.h"

namespace scalerace::fields {
namespace {

constexpr int kDefaultPodsPerNode = 110;

// `key=value:Effect`, as kubectl takes it.
void read_short_taint(const Value& value, Taint& slot) {
  const std::string& whole = value.text();
  const size_t colon = whole.rfind(':');
  if (colon == std::string::npos || colon == 0) {
    refuse_value(value, "taints", "a taint",
                 "Write `key=value:NoSchedule`, or `{key: k, effect: NoSchedule}`.");
  }
  const size_t equals = std::min(whole.find('='), colon);
  slot.key = whole.substr(0, equals);
  if (equals < colon) slot.value = whole.substr(equals + 1, colon - equals - 1);
  slot.effect = read_enum<TaintEffect>(Value::plain(whole.substr(colon + 1)).placed_at(value), "effect");
}

Binding taint(Taint& slot) {
  const Binding full =
      map_of({{"key", name(slot.key), "The taint's key.", kRequired},
              {"value", text_unless_empty(slot.value), "Its value."},
              {"effect", choice(slot.effect), "What it does to pods that do not tolerate it."},
              {"timeAdded", passed_over("any"), "Makes no difference."}});
  const Binding brief{
      .read = [&slot](const Value& value, std::string_view, Reading&) { read_short_taint(value, slot); },
      .schema = [] { return schema_of("key=value:Effect", {"string"}); }};
  return either("taint", full, Value::Kind::kScalar, brief, full.write);
}

// One entry of a resource list.
Binding amount_of(ResourceList& list, const std::string& resource) {
  return {
      [&list, resource](const Value& value, std::string_view key, Reading&) {
        list[resource] = read_quantity(value, key);
      },
      [&list, resource] { return list.contains(resource) ? quantity(list.at(resource)).write() : Value(); },
      [] { return sample_schema<Quantity>(quantity); }};
}

Fields node_fields(NodeSpec& spec) {
  ResourceList& amounts = spec.allocatable;
  const auto check_pods = [](const Value& value, Reading&) {
    limits::enforce(read_quantity(value, "pods").milli / 1000, limits::kPodsPerNode, "pods on one node",
                    value.where(), "Lower `pods`.");
  };
  return {
      {"cpu", amount_of(amounts, "cpu"), "Allocatable cores.", false, "by `machineType`"},
      {"memory", amount_of(amounts, "memory"), "Allocatable memory.", false, "by `machineType`"},
      {"pods", then(amount_of(amounts, "pods"), check_pods), "Most pods.", false,
       "by `machineType`, else `110`",
       [&amounts] { amounts["pods"] = Quantity::whole(kDefaultPodsPerNode); }},
      {"labels", labels(spec.labels), "Labels, beside those of the zone, the machine type and the system."},
      {"taints", list(spec.taints, taint), "Taints, as maps or as `key=value:Effect`."},
      {"startupTaints", list(spec.startup_taints, taint),
       "Taints that a new node keeps for `startupTime` after it is Ready. Written as `taints` are."},
  };
}

// The fields above, and one for each of `keys` that names an extended resource.
Binding node_with(NodeSpec& spec, const NameList& keys) {
  Fields fields = node_fields(spec);
  for (const std::string_view key : keys) {
    if (is_extended_resource(key)) fields.push_back({key, amount_of(spec.allocatable, std::string(key))});
  }
  return map_of(std::move(fields));
}

Binding node(NodeSpec& spec) {
  return {
      [&spec](const Value& value, std::string_view key, Reading& reading) {
        limits::enforce(std::ssize(value.members()), limits::kNodeResources, "kinds of resource on a node",
                        value.where(), "Leave out those that no pod requests.");
        limits::enforce(std::ssize(value["taints"].items()) + std::ssize(value["startupTaints"].items()),
                        limits::kTaints, "taints on a node", value.where(),
                        "Leave out those that every pod tolerates.");
        node_with(spec, {value.members(), &Member::key}).read(value, key, reading);
      },
      [&spec] { return node_with(spec, std::views::keys(spec.allocatable)).write(); },
      [&spec] {
        const Value extended = Value::map(
            {{"/|^ephemeral-storage$|^hugepages-|^attachable-volumes-", sample_schema<Quantity>(quantity)}});
        return map_of(node_fields(spec)).schema().with("patternProperties", extended);
      },
      true};
}

Binding flags_of_group(NodeGroupSpec& group, const Scenario& scenario) {
  FlagSet set{.path = "flags", .why_ignored = "the flag is not modelled for one group alone"};
  for (const Model* model : all_models()) {
    if (std::optional<ProgramFlags> program = model->group_flags(scenario, group))
      set.programs.push_back(std::move(*program));
  }
  return flags(std::move(set));
}

// Only the group's own are written, so that a flag set for the whole cluster still reaches it.
Binding group_flags(NodeGroupSpec& group, const Scenario& scenario) {
  Binding binding = flags_of_group(group, scenario);
  binding.write = [write = binding.write, &scenario] {
    NodeGroupSpec plain;
    return changed_flags(write(), flags_of_group(plain, scenario).write());
  };
  return binding;
}

Fields common_fields(NodeGroupSpec& g, const Scenario& scenario) {
  if (g.provider == Provider()) g.provider = all_providers().front();
  return {
      {"name", name(g.name), "What events, series and `--set` call the group.", kRequired},
      {"provider", named_choice(g.provider, all_providers()),
       "What runs its machines. Manifests may imply it."},
      {"zone", text_unless_empty(g.zone), "Sets the nodes' zone label."},
      {"min", integer(g.min, 0, limits::kNodes), "The group's minimum size, for the autoscaler."},
      {"max", integer(g.max), "The group's maximum size, for the autoscaler.", kRequired},
      {"size", integer(g.size, 0, limits::kNodes), "Nodes at time 0. They have been Ready for a long time.",
       false, "`min`, or with manifests enough for the pods", [&g] { g.size = g.min; }},
      copies_field(),
      {"autoscaled", truth(g.autoscaled),
       "If false, its provider runs it and the autoscaler leaves it alone."},
      {"machineType", text_unless_empty(g.machine_type),
       "Gives `node` its size, and the group its price, where those are left out."},
      {"node", node(g.node),
       "What each node offers. Extended resources, such as `nvidia.com/gpu`, go beside `cpu`."},
      {"createTime", delay(g.create_time), "The cloud's create call."},
      {"bootTime", delay(g.boot_time), "From there until the Node registers."},
      {"readyTime", delay(g.ready_time), "From there until it is Ready."},
      {"startupTime", delay(g.startup_time), "From there until its `startupTaints` are lifted."},
      {"deleteTime", delay(g.delete_time), "The cloud's delete call."},
      {"maxSurge", int_or_percent(g.max_surge), "Machines above the target during a rollout."},
      {"maxUnavailable", int_or_percent(g.max_unavailable),
       "Machines that may be unavailable during a rollout."},
      {"minReadySeconds", integer(g.min_ready_seconds),
       "Has no effect, as in the real MCM: a Running machine is available at once."},
      {"flags", group_flags(g, scenario),
       "Autoscaler and machine controller flags that hold for this group alone."},
      {"priority", optional_integer(g.priority, kLeastInt),
       "For the priority expander. A group without one grows only if no other can serve."},
      {"pricePerHour", optional(g.price_per_hour, [](double& price) { return number(price, 0, 1e9); }),
       "The price of one node. If no group has one, a run has no `cost`.", false,
       "the list price of `machineType`, in US dollars"},
  };
}

}  // namespace

Binding node_group(NodeGroupSpec& group, const Scenario& scenario) {
  Fields fields = common_fields(group, scenario);
  for (const Model* model : all_models())
    std::ranges::move(model->group_fields(group), std::back_inserter(fields));
  return named_item(std::move(fields), [&group](const Value& value, Reading& reading) {
    require_at_most_max(group, group.min, "min", value["min"], reading);
  });
}

}  // namespace scalerace::fields
