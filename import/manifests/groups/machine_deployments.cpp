#include "import/manifests/groups/groups.h"
#include "models/mcm/settings.h"

namespace scalerace::manifests {
namespace {

// Examples often leave the namespace out of one of the two objects.
Value class_of(const ObjectId& deployment, const Value& reference, const Inventory& inventory) {
  const auto in = [&](const std::string& name_space) {
    return inventory.find({name_space, reference["name"].text(), "MachineClass"});
  };
  return first_given({in(deployment.name_space), in(reference["namespace"].text()), in("default")});
}

void read_machine_class(const Value& machine_class, Group& group, NeededValues& needed) {
  const Value& node = machine_class["nodeTemplate"];
  const Value& provider_spec = machine_class["providerSpec"];
  const Value type = first_given({node["instanceType"], provider_spec["machineType"], machine_class["vmSize"],
                                  machine_class["spec"]["machineType"]});
  offer(group, "machineType", needed.value(type, "machineType"));
  offer(group, "zone",
        first_given({node["zone"], provider_spec["zone"], machine_class["metadata"]["labels"][kZoneLabel]}));
  if (group.capacity.empty() && (type.is_null() || type == group.fields["machineType"])) {
    group.capacity = needed.resources(node["capacity"], "capacity");
  }
}

void read_machine_deployment(const ObjectId& id, const Value& deployment, Reading& reading) {
  NeededValues& needed = reading.needed;
  const Value& spec = deployment["spec"];
  const Value& machine = spec["template"]["spec"];
  const Value& labels = machine["nodeTemplate"]["metadata"]["labels"];
  needed.value_in(deployment["metadata"], "name");
  Group& group = group_called(reading.cluster, id.name, deployment);
  group.provider = mcm::kProvider;
  group.size = needed.count_in(spec, "replicas").value_or(0);
  group.size_is_live = true;
  if (group.pool.empty()) group.pool = labels[kGardenerPoolLabel].text();
  for (const char* field : {"maxSurge", "maxUnavailable"}) {
    offer(group, field, needed.value_in(spec["strategy"]["rollingUpdate"], field));
  }
  offer(group, "minReadySeconds", needed.value_in(spec, "minReadySeconds"));
  offer_labels(group, labels);
  offer_taints(group, machine["nodeTemplate"]["spec"]["taints"]);
  for (const char* timeout : {"creationTimeout", "healthTimeout", "drainTimeout"}) {
    offer_flag(group, "machine-" + kebab_case(timeout), needed.value_in(machine, timeout), reading.notes);
  }
  for (const auto& [key, value] : deployment["metadata"]["annotations"].members()) {
    const auto [domain, flag] = cut(key, '/');
    if (domain == "autoscaler.gardener.cloud" && !value.text().empty())
      offer_flag(group, flag, needed.value(value, key), reading.notes);
  }
  read_machine_class(class_of(id, machine["class"], reading.inventory), group, needed);
  if (is_true(spec["paused"]) || spec["strategy"]["type"].text() == "Recreate") {
    reading.notes.ignore(group.path("strategy"),
                         "`paused` and `Recreate` are not modelled: a rollout is a rolling update",
                         only(spec, {"paused", "strategy"}));
  }
}

}  // namespace

void read_machine_deployments(Reading& reading) {
  for (const auto& [id, object] : reading.inventory.all("MachineDeployment"))
    read_machine_deployment(id, object, reading);
}

}  // namespace scalerace::manifests
