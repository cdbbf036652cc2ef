#pragma once

#include "import/manifests/workloads/workloads.h"

// The pods that common operators make for their own kinds. Each reader writes the StatefulSet or Deployment
// that has such pods, which is then read like a given one.
namespace scalerace::manifests {

// The object less what does not bear on its pods. Null if it is of none of these kinds.
Value operators_object(const Value& object, std::string_view kind);

// Adds their workloads, but none that is given itself, as in a live export.
void add_operators_workloads(Workloads& workloads, Reading& reading);

void add_monitoring(Workloads& workloads, Reading& reading);  // Prometheus and Alertmanager
void add_rollouts(Workloads& workloads, Reading& reading);
void add_postgres(Workloads& workloads, Reading& reading);
void add_elasticsearch(Workloads& workloads, Reading& reading);
void add_kafka(Workloads& workloads, Reading& reading);

// A node set with its `roles`, which are in its configuration.
Value with_elastic_roles(const Value& set);

// Whether it is one of the two budgets of a live Postgres cluster, which then gets the one that stands for
// both.
bool take_postgres_budget(const ObjectId& id, const Value& budget, Workloads& workloads);

// The pods of one such workload, as they are put together.
class OperatorsPods {
 public:
  // `source` is the part of the operator's object that describes them.
  OperatorsPods(const Value& source, const Value& replicas);

  // Fixed YAML text, as if it stood at the source.
  Value yaml(std::string_view text) const;

  Value& spec() { return spec_; }
  Value& pod_spec() { return spec_.edit("template").edit("spec"); }
  void label(std::string_view key, std::string_view value);
  void add_metadata(const Value& metadata);
  Value selector(std::initializer_list<std::string_view> own_labels) const;
  void place_as(const Value& rules);  // takes its selectors, tolerations, priority and the like
  void keep_apart(bool required, const Value& topology_key, std::string_view label);
  void add_container(std::string_view name, const Value& resources);
  void listen_on(int port);                     // the last container, which matters on the host's network
  void patch_containers(const Value& patches);  // by name, from its `containers` and `initContainers`
  void add_empty_dir();
  // A `prefix` and a number name each pod's claim, if that is not done as in a StatefulSet.
  void add_claim(std::string_view name, const Value& claim_spec, std::string_view prefix = {});
  void set_budget(std::string_view name, const char* field, const Value& amount);

  // `id` is what a live export knows the pods' owner by.
  void add_to(Workloads& workloads, const ObjectId& id, std::string_view operators_kind);

 private:
  Value source_;
  Value spec_;
  Value budget_;
};

}  // namespace scalerace::manifests
