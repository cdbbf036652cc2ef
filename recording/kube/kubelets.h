#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "recording/context.h"

namespace scalerace::recording {

// Every node's kubelet, as far as the control plane can tell: it registers the Node, renews its Lease, and
// reports its pods as started and stopped.
class Kubelets : public Observer {
 public:
  explicit Kubelets(Context& context);
  Kubelets(const Kubelets&) = delete;
  Kubelets& operator=(const Kubelets&) = delete;

  // It follows the nodes of the stand-in cloud.
  Kinds kinds() const override { return kinds_of<record::NodeChanged, record::MachineChanged>(); }
  void on_record(const Record& record) override;

  // Whether all nodes of time 0 take pods.
  bool have_settled() const;

  // False if no node is cut off.
  bool partition(const action::Partition& what, RecordId began);
  void end_partition(RecordId began);
  // An operator's cordon, and its end. False if there is no node to cordon.
  bool cordon(const action::Cordon& what, RecordId began);
  void uncordon(RecordId began);

 private:
  using Step = std::function<void()>;
  struct Kubelet {
    std::string name;
    ObjectNames::Machine machine;
    bool ready = false;
    bool alive = true;
    RecordId partition{};
    std::vector<Step> missed{};  // during the partition
  };

  void on_simulated_node(const record::NodeChanged& change);
  void register_node(Kubelet& kubelet, Json node);
  void delete_if_dead(const std::string& name);
  Json node_object(const Kubelet& kubelet) const;
  Json node_conditions(bool ready) const;
  void report_status(const Kubelet& kubelet) const;
  void renew_lease(const Kubelet& kubelet) const;
  void set_unschedulable(const std::string& name, bool unschedulable) const;
  void lift_startup_taints(Kubelet& kubelet);

  void on_pod(const Json& before, const Json& pod);
  void start_pod(const Json& pod, const WorkloadSpec& spec);
  void report_pod(const Json& pod, Json status, bool ready) const;
  // Takes the step after the delay, or else when the pod's kubelet can, unless the pod is gone by then.
  void later(const Json& pod, Delay delay, Step step);
  static void when_reporting(Kubelet& kubelet, const Step& step);

  Context& context_;
  std::map<std::string, Kubelet> kubelets_;  // by their Nodes' names
  std::set<std::string> ready_pods_;         // by UID
  std::deque<Step> waiting_jobs_;
};

}  // namespace scalerace::recording
