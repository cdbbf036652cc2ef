#pragma once

#include <map>
#include <string>
#include <vector>

#include "models/objects/catalog.h"
#include "trace/facts.h"

namespace scalerace::testing {

// kube-scheduler's rules about other pods and volumes, as plainly as they can be written: every question
// visits every pod. It shares no code with the model's filters, and knows only what the trace says.
class PlainScheduler {
 public:
  struct Pod {
    const WorkloadSpec* spec = nullptr;
    Labels labels;
    int ordinal = 0;
    MachineId node;
    bool terminating = false;
  };

  explicit PlainScheduler(const Catalog& catalog) : catalog_(catalog) {}

  void on(const record::NodeChanged& change);
  // Returns the rule that a binding breaks; empty if it breaks none.
  std::string on(const record::PodChanged& change);
  // Whether some pending pod could go to some node.
  bool could_bind() const;
  // How often a pod was bound with a volume that an earlier pod had used.
  int volume_reuses() const { return volume_reuses_; }

 private:
  struct Node {
    const NodeSpec* spec = nullptr;
    Labels labels;
    bool open = false;
  };

  std::string broken_rule(const Pod& pod, MachineId node) const;
  std::vector<const Pod*> pods_beside(MachineId node, const std::string& key) const;
  bool breaks_affinity(const Pod& pod, MachineId node) const;
  bool breaks_anti_affinity(const Pod& pod, MachineId node) const;
  bool breaks_spread(const Pod& pod, MachineId node, const SpreadConstraint& rule) const;
  bool breaks_ports(const Pod& pod, MachineId node) const;
  bool breaks_volumes(const Pod& pod, MachineId node) const;

  const Catalog& catalog_;
  std::map<MachineId, Node> nodes_;
  std::map<PodId, Pod> pods_;
  std::map<std::string, std::string> volume_zones_;  // by claim: where its first pod ran
  int volume_reuses_ = 0;
};

}  // namespace scalerace::testing
