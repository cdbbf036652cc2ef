#include "import/manifests/workloads/workloads.h"

namespace scalerace::manifests {
namespace {

constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
constexpr int kUsualGraceSeconds = 30;
constexpr int kSystemClusterCritical = 2'000'000'000;

// Null if it is not given.
Value priority_class_of(const Value& spec, const Reading& reading) {
  const std::string& name = spec["priorityClassName"].text();
  if (name.empty()) return reading.default_priority_class;
  return reading.inventory.find({"default", name, "PriorityClass"});
}

Value priority_of(const Workload& workload, Reading& reading) {
  const Value& spec = workload.pod["spec"];
  const Value& name = spec["priorityClassName"];
  if (!spec["priority"].is_null()) return spec["priority"];
  const Value given = priority_class_of(spec, reading);
  if (name.text().empty()) return first_given({given["value"], workload.live_priority});
  if (!given.is_null()) return given["value"];
  if (name.text() == "system-cluster-critical") return integer_at(kSystemClusterCritical, name);
  if (name.text() == "system-node-critical") return integer_at(kSystemClusterCritical + 1000, name);
  const std::string missing = "PriorityClass/" + name.text();
  if (workload.live_priority.is_null() &&
      std::ranges::count(reading.notes.ignored, missing, &Ignored::name) == 0)
    reading.notes.ignore(missing, "it is not given, so its pods have priority 0", name);
  return workload.live_priority;
}

bool uses_local_storage(const Value& pod) {
  const Value& exempt =
      pod["metadata"]["annotations"]["cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"];
  const std::vector<std::string_view> safe = tokens_of(exempt.text(), ", ");
  return std::ranges::any_of(pod["spec"]["localVolumes"].items(), [&](const Value& volume) {
    return std::ranges::count(safe, volume.text()) == 0;
  });
}

// The DaemonSet controller pins each pod to its node in place of the template's own terms.
Value without_node_pin(Value affinity) {
  const auto pins = [](const Value& term) { return !is_blank(term["matchFields"]); };
  if (std::ranges::any_of(affinity["nodeAffinity"][kRequired]["nodeSelectorTerms"].items(), pins)) {
    affinity.edit("nodeAffinity").erase(kRequired);
  }
  return only(affinity, {"nodeAffinity", "podAffinity", "podAntiAffinity"});
}

// In Kubernetes a term without a selector selects no pod. In a scenario it would mean the workload's own.
Value with_selectors(const Value& rule) {
  if (rule.is_scalar()) return rule;
  if (!rule.find("topologyKey")) return with_children(rule, with_selectors);
  if (rule.find("labelSelector")) return rule;
  Value never = Value::list();
  for (const char* op : {"Exists", "DoesNotExist"})
    never.push_back(
        Value::map({{"key", text_at("no-selector", rule)}, {"operator", text_at(op, rule)}}).placed_at(rule));
  return rule.with("labelSelector", Value::map({{"matchExpressions", never}}).placed_at(rule));
}

void read_labels(Workload& workload, Reading& reading) {
  Value& fields = workload.fields;
  const Value& given = workload.pod["metadata"]["labels"];
  Value labels = given.is_map() ? without_nulls(given) : Value::map().placed_at(workload.object);
  if (fields["kind"].text() == "Job" && !workload.is_inferred) {
    for (const char* key : {"job-name", "batch.kubernetes.io/job-name"})
      put(labels, key, workload.object["metadata"]["name"]);
  }
  // An unrendered value matters only if a selector names it, which is then unrendered too.
  put(fields, "labels", with_children(labels, [](const Value& value) {
        return value.is_scalar() ? std::optional(value) : std::nullopt;
      }));
  const Value name_space = reading.inventory.find({"default", fields["namespace"].text(), "Namespace"});
  if (name_space["metadata"]["labels"].is_map())
    put(fields, "namespaceLabels", without_nulls(name_space["metadata"]["labels"]));
}

void read_placement(Workload& workload, Reading& reading) {
  const Value& spec = workload.pod["spec"];
  const std::string kind = workload.fields["kind"].text();
  for (const char* field : {"nodeSelector", "affinity", "topologySpreadConstraints", "tolerations"}) {
    Value rule = without_nulls(reading.needed.value_in(spec, field));
    if (kind == "DaemonSet" && workload.is_inferred && rule.find("nodeAffinity"))
      rule = without_node_pin(rule);
    put(workload.fields, field,
        rule.is_null() || field == std::string_view("nodeSelector") ? rule : with_selectors(rule));
  }
  for (const Value& container : running_containers(spec)) {
    for (const Value& port : container["hostPorts"].items()) {
      if (!reading.needed.value(port, "hostPort").is_null())
        workload.fields.edit("hostPorts").push_back(port);
    }
  }
  const Value policy =
      first_given({spec["preemptionPolicy"], priority_class_of(spec, reading)["preemptionPolicy"]});
  put(workload.fields, "preemptionPolicy", reading.needed.value(policy, "preemptionPolicy"));
}

void ignore_other_placement(const Workload& workload, Reading& reading) {
  const Value& spec = workload.pod["spec"];
  const auto name_of_field = [&](const char* field) {
    return fmt::format("workloads.{}.{}", workload.name, field);
  };
  const bool is_live = workload.is_inferred || workload.fields["kind"].text() == "Pod";
  for (const char* field : {"nodeName", "schedulingGates", "resourceClaims"}) {
    if (is_blank(spec[field]) || (is_live && spec[field].is_scalar())) continue;
    reading.notes.ignore_hard_rule(name_of_field(field), "the pods are placed without regard to it",
                                   spec[field]);
  }
  if (!is_one_of(spec["schedulerName"].text(), {"", "default-scheduler"})) {
    reading.notes.ignore(name_of_field("schedulerName"), "the default scheduler places the pods",
                         spec["schedulerName"]);
  }
  if (!is_live && !spec["runtimeClassName"].text().empty()) {
    reading.notes.ignore(name_of_field("runtimeClassName"), "its overhead and placement are not added",
                         spec["runtimeClassName"]);
  }
}

void read_probes(Workload& workload, Reading& reading) {
  int longest = 0;
  for (const Value& container : running_containers(workload.pod["spec"])) {
    for (const char* probe : {"readinessProbe", "startupProbe"}) {
      const Value& delay = container[probe]["initialDelaySeconds"];
      const int seconds = reading.needed.count(delay, "initialDelaySeconds").value_or(0);
      if (seconds <= longest) continue;
      longest = seconds;
      workload.fields.set("readyTime", text_at(fmt::format("{}s", seconds), delay));
    }
  }
  if (longest > 0)
    reading.notes.assumptions.add_about(workload.name,
                                        "pods are Ready as soon as their probes' initial delay allows.");
}

void remark_on_resources(const Workload& workload, Notes& notes) {
  for (const Value& container : running_containers(workload.pod["spec"])) {
    const Value& resources = container["resources"];
    warn_of_typos(resources, {"requests", "limits"}, notes);
    const Value& memory = resources["requests"]["memory"];
    if (memory.text().ends_with('m') && parse_quantity(memory.text()) < Quantity::whole(1 << 20)) {
      notes.warnings.add_at(memory.where(),
                            "in a memory request, `m` is a thousandth of a byte. Did you mean `Mi`?",
                            workload.name);
    }
    if (!workload.hpa.is_null() && resources["limits"].find("cpu") &&
        !workload.fields["limits"].find("cpu")) {
      notes.assumptions.add_about(workload.name,
                                  "not every container has a CPU limit, so the pods' use has no cap.");
    }
  }
}

// Whether each container requests cpu and memory if the pod does, and the pod no more than they do.
bool adds_up(const Value& containers, const Value& requests) {
  return std::ranges::all_of(std::array{"cpu", "memory"}, [&](const char* resource) {
    int64_t left = parse_quantity(requests[resource].text()).value_or(Quantity()).milli;
    for (const Member& container : containers.members()) {
      const std::optional<Quantity> request = parse_quantity(container.value["requests"][resource].text());
      if (left < 0 || (!request && requests.find(resource))) return false;
      left -= request.value_or(Quantity()).milli;
    }
    return left == 0;
  });
}

// The scenario lists the containers only where the pod's requests do not tell what the HPA divides by.
void read_containers(Workload& workload, Reading& reading) {
  const Value& spec = workload.pod["spec"];
  WorkloadFacts& facts = reading.cluster.workloads[workload.name];
  facts.requests = workload.fields["requests"];
  facts.pod_spec = spec;
  if (!is_blank(only(spec["resources"], {"requests", "limits"}))) {
    workload.fields.set("podLevelRequests", Value::boolean(true).placed_at(spec["resources"]));
  } else if (spec["containers"].items().size() > 1 || spec.find("initContainers") || spec.find("overhead")) {
    const Value containers = containers_field(spec);
    if (!adds_up(containers, facts.requests)) workload.fields.set("containers", containers);
  }
}

}  // namespace

void read_pod(Workload& workload, Reading& reading) {
  const auto defaults = reading.default_resources.find(workload.fields["namespace"].text());
  // A live pod has been admitted already.
  const bool is_admitted =
      !workload.pod["spec"]["nodeName"].text().empty() && workload.pod == workload.object;
  if (defaults != reading.default_resources.end() && workload.pod["spec"].is_map() && !is_admitted)
    workload.pod.set("spec", with_default_resources(workload.pod["spec"], defaults->second));
  NeededValues& needed = reading.needed;
  const Value& spec = workload.pod["spec"];
  const Value& metadata = workload.pod["metadata"];
  Value& fields = workload.fields;
  needed.section_in(workload.object, "spec");
  needed.section(workload.pod, "template");
  needed.section(spec, "spec");
  if (is_blank(needed.section_in(spec, "containers"))) {
    throw InputError(workload.object.where(), fmt::format("{} has no containers", backticked(workload.name)),
                     "If this is a patch, give the whole object, as `kubectl kustomize` prints it.");
  }
  const Value source = first_given({first_item(spec["containers"])["resources"], workload.object});
  put(fields, "requests", resources_at(pod_requests(spec, needed), source));
  put(fields, "limits", resources_at(pod_limits(spec, needed), source));
  read_containers(workload, reading);
  read_labels(workload, reading);
  put(fields, "annotations", without_nulls(metadata["annotations"]));
  put(fields, "priority", needed.value(priority_of(workload, reading), "priority"));
  if (uses_local_storage(workload.pod)) fields.set("localStorage", Value::boolean(true).placed_at(spec));
  read_placement(workload, reading);
  ignore_other_placement(workload, reading);
  read_probes(workload, reading);
  remark_on_resources(workload, reading.notes);
  // It is only the longest that a pod may take, but one that is raised is likely to be used.
  if (parse_number(spec["terminationGracePeriodSeconds"].text()) > kUsualGraceSeconds)
    reading.notes.assumptions.add_about(
        workload.name, "pods stop within their stopTime, however long their grace period is.");
}

}  // namespace scalerace::manifests
