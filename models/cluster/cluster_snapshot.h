#pragma once

#include <cstdint>
#include <vector>

#include "models/cluster/pod_spread.h"
#include "models/cluster/slot_set.h"
#include "models/objects/api_objects.h"
#include "models/objects/catalog.h"
#include "models/objects/id_map.h"
#include "models/objects/volumes.h"

namespace scalerace::cluster {

// A pod, as the filters and the simulations see it.
struct PodInfo {
  PodId pod;  // not valid if it is only simulated
  WorkloadId workload;
  bool terminating = false;
  bool nominated = false;  // only the scheduler tells such a pod from a bound one
  uint16_t revision = 0;   // only ever compared with those of the last few rollouts
  int ordinal = 0;
  Slot bound_to = kNoSlot;  // even if a simulation has put it elsewhere
  MachineId hint;           // where a removal simulation last found room for it

  static PodInfo of(const Pod& pod) {
    return {pod.id, pod.workload, pod.terminating(), false, static_cast<uint16_t>(pod.revision), pod.ordinal};
  }
  static PodInfo of(PodClass pods) {
    return {.workload = pods.workload, .revision = pods.revision, .ordinal = pods.ordinal};
  }
  PodClass its_class(const Catalog& catalog) const {
    return catalog.rules().class_of({workload, revision, ordinal});
  }
  Tally tally() const { return {int{!terminating && !nominated}, 1, int{nominated}}; }
};

struct NodeInfo {
  bool present = false;       // pods can be known before their node, and outlast it
  Node node;                  // its id is not valid if it is only simulated
  Resources daemons;          // what its DaemonSet pods request
  std::vector<PodInfo> pods;  // without simulated ones
};

// Nodes and the pods that are bound to them. The scheduler keeps a snapshot of the true state. An autoscaler
// keeps one of its caches, in which it simulates changes and then reverts them.
class ClusterSnapshot {
 public:
  // The scheduler's snapshot counts the pods of workloads without hard topology rules too, which scoring
  // needs. It also offers a cordoned node to pods that tolerate that, which an autoscaler never does.
  ClusterSnapshot(const Catalog& catalog, bool for_scheduler);

  void set_node(const Node& node);
  void remove_node(MachineId node);
  void bind(MachineId node, PodInfo pod);
  void unbind(MachineId node, PodId pod);
  void set_terminating(MachineId node, PodId pod);
  void set_nominated(MachineId node, PodId pod, bool nominated);
  // Keeps the hint of this copy with the pod itself.
  void set_hint(const PodInfo& pod);

  const Catalog& catalog() const { return catalog_; }
  Slot slots() const { return static_cast<Slot>(node_infos_.size()); }
  int nodes() const { return nodes_; }
  const NodeInfo& operator[](Slot slot) const { return node_infos_[static_cast<size_t>(slot)]; }
  GroupId group(Slot slot) const { return (*this)[slot].node.group; }
  ShapeId shape(Slot slot) const { return summary(slot).shape; }
  // Whether the node is present and Ready, and open to pods that tolerate its taints.
  bool schedulable(Slot slot) const { return summary(slot).schedulable; }
  StateTaints state_taints(Slot slot) const { return summary(slot).taints; }  // those that forbid scheduling
  bool has_startup_taints(Slot slot) const { return summary(slot).starting; }
  const Resources& free(Slot slot) const { return free_[static_cast<size_t>(slot)].amounts; }

  // Changes with the node in the slot and with its own pods, but not with simulated ones. Never 0.
  uint32_t version(Slot slot) const { return summary(slot).version; }
  Slot slot_of(MachineId node) const {
    const Slot* slot = slots_.find(node);
    return slot != nullptr ? *slot : kNoSlot;
  }
  const PodSpread& spread() const { return spread_; }
  const Volumes& volumes() const { return volumes_; }
  Volumes& volumes() { return volumes_; }

  // The schedulable nodes that the smallest pod fits. A search can skip the rest.
  const SlotSet& with_room() const { return with_room_; }

  // These only simulate a change. Nothing else may change the snapshot until they are reverted.
  Slot try_adding_node(GroupId group, ShapeId shape, const Resources& room);
  // It stays listed, but takes no pod and is no domain for spread constraints.
  void try_hiding_node(Slot slot);
  void try_placing(Slot slot, const PodInfo& pod);
  void try_removing_node(Slot slot);
  // Counts a pod on the node for the rules of other pods, or with a `sign` of -1 no longer. It takes no room.
  void try_counting_pod(Slot slot, const PodInfo& pod, int sign);
  // Counts a removed node as an empty domain for spread constraints, or with a `sign` of -1 no longer.
  void try_counting_domain(Slot slot, StateTaints taints, int sign);
  // Upstream: ClusterSnapshot.Fork and Revert. The checkpoint is 0 while nothing is simulated.
  size_t checkpoint() const { return changes_.size(); }
  void revert_to(size_t mark);

  bool has_simulated_pods(Slot slot) const { return summary(slot).last_placed != kNoChange; }
  // Fills `pods` with the node's own pods, and then the simulated ones in the order of their placement.
  void list_pods(Slot slot, std::vector<PodInfo>& pods) const;

 private:
  static constexpr int kNoChange = -1;

  // What a search reads of every node. It is kept apart from NodeInfo, so that it all fits the CPU's cache.
  struct Summary {
    ShapeId shape;  // not valid until the node itself is known
    uint32_t version = 0;
    int last_placed = kNoChange;  // a position in `changes_`
    bool schedulable = false;
    bool starting = false;
    StateTaints taints = 0;
  };
  struct alignas(64) CacheLine {
    Resources amounts;
  };
  enum class ChangeKind : uint8_t {
    kAddedNode,
    kHiddenNode,
    kPlaced,
    kRemovedNode,
    kAddedDomain,
    kRemovedDomain,
    kCountedPod,
    kUncountedPod
  };
  struct Change {
    ChangeKind kind = ChangeKind::kPlaced;
    bool had_room = false;
    StateTaints taints = 0;  // of a domain
    Slot slot = kNoSlot;
    int previous = kNoChange;  // the placement before this one on the same node
    PodInfo pod;
  };

  NodeInfo& node_info(Slot slot) { return node_infos_[static_cast<size_t>(slot)]; }
  Summary& summary(Slot slot) { return summaries_[static_cast<size_t>(slot)]; }
  const Summary& summary(Slot slot) const { return summaries_[static_cast<size_t>(slot)]; }
  Resources& free_to_change(Slot slot) { return free_[static_cast<size_t>(slot)].amounts; }
  Slot find_or_add_slot(MachineId node);
  Slot slot_to_change(MachineId node);
  Slot take_slot();
  void release_if_unused(MachineId node, Slot slot);
  std::vector<PodInfo>::iterator find_pod(Slot slot, PodId pod);
  void set_present(Slot slot, bool present);
  void count_pod(Slot slot, const PodInfo& pod, int sign) {
    if (spread_.counts(pod.workload) && node_info(slot).present)
      spread_.count_pod(pod.workload, pod.revision, slot, shape(slot), pod.tally() * sign);
  }
  void set_flag(MachineId node, PodId pod, bool PodInfo::* flag, bool value);
  void count_pods_for_spread(Slot slot, int sign);
  template <int Sign>
  void account(Slot slot, const PodInfo& pod);
  void update_room(Slot slot);

  const Catalog& catalog_;
  bool for_scheduler_;
  Resources smallest_request_;
  // These three are by slot.
  std::vector<NodeInfo> node_infos_;
  std::vector<Summary> summaries_;
  std::vector<CacheLine> free_;
  std::vector<Slot> free_slots_;
  IdMap<MachineId, Slot> slots_;
  int nodes_ = 0;
  SlotSet with_room_;
  PodSpread spread_;
  Volumes volumes_;
  std::vector<Change> changes_;
};

}  // namespace scalerace::cluster
