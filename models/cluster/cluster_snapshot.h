#pragma once

#include <cstdint>
#include <vector>

#include "models/cluster/pod_spread.h"
#include "models/cluster/slot_set.h"
#include "models/objects/api_objects.h"
#include "models/objects/catalog.h"
#include "models/objects/id_map.h"

namespace scalerace::cluster {

// A pod's share of a node.
struct PodInfo {
  PodId pod;
  WorkloadId workload;
  bool terminating = false;
  Slot home = kNoSlot;  // where it is bound, even if a trial has put it elsewhere
  MachineId hint;       // where a removal simulation last found room for it
};

// Nodes with what is bound to them, and the scheduler's filters over both. The scheduler keeps one of the
// truth. The autoscaler keeps one of its caches, and simulates in it by trials that it takes back.
class ClusterSnapshot {
 public:
  struct Entry {
    bool present = false;       // pods can be known before their node, and outlast it
    Node node;                  // its id is not valid if it is only simulated
    Resources daemons;          // what its DaemonSet pods request
    std::vector<PodInfo> pods;  // less its guests
  };

  // `count_all` keeps pod counts for workloads without hard topology rules too, which scoring needs.
  ClusterSnapshot(const Catalog& catalog, bool count_all);

  void set_node(const Node& node);
  void remove_node(MachineId node);
  void bind(MachineId node, GroupId group, PodInfo resident);
  void unbind(MachineId node, PodId pod);
  void set_terminating(MachineId node, PodId pod);
  // Keeps the hint of this copy with the pod itself.
  void set_hint(const PodInfo& pod);

  Slot slots() const { return static_cast<Slot>(entries_.size()); }
  int nodes() const { return nodes_; }
  const Entry& operator[](Slot slot) const { return entries_[static_cast<size_t>(slot)]; }
  GroupId group(Slot slot) const { return gate(slot).group; }
  const Resources& free(Slot slot) const { return free_[static_cast<size_t>(slot)].amounts; }

  // Changes with the node in the slot and with its own pods, but not with guests. Never 0.
  uint32_t version(Slot slot) const { return gate(slot).version; }
  Slot slot_of(MachineId node) const {
    const Slot* slot = slots_.find(node);
    return slot != nullptr ? *slot : kNoSlot;
  }
  const PodSpread& spread() const { return spread_; }

  // Everything but room and topology.
  bool admits(WorkloadId workload, Slot slot) const {
    const Gate& node = gate(slot);
    const Match& match = catalog_.match(workload, node.group);
    return node.open && match.allowed() && (!node.starting || match.tolerates_startup);
  }
  // Everything but room.
  bool allows(WorkloadId workload, Slot slot) const {
    return admits(workload, slot) && spread_.allows(workload, slot, group(slot));
  }
  bool fits(WorkloadId workload, Slot slot) const {
    return free(slot).holds(catalog_.request(workload)) && allows(workload, slot);
  }

  // The open nodes that the smallest pod fits. A search can skip the rest.
  const SlotSet& roomy() const { return roomy_; }
  // Visits the nodes that the pod fits, going round from `start`, until `accept` takes one.
  Slot find(WorkloadId workload, Slot start, auto&& accept) const {
    return roomy_.go_round(start, [&](Slot slot) { return fits(workload, slot) && accept(slot); });
  }

  // A trial: these three can be taken back, and nothing else may change the table until they are.
  Slot try_adding_node(GroupId group);
  void try_placing(Slot slot, const PodInfo& resident);
  void try_removing_node(Slot slot);
  size_t trial_mark() const { return trial_.size(); }
  void take_back_to(size_t mark);

  // Guests are the pods that the trial has placed on a node.
  bool has_guests(Slot slot) const { return gate(slot).last_guest != kNoGuest; }
  // Fills `pods` with the node's own, and then its guests in the order in which they came.
  void list_pods(Slot slot, std::vector<PodInfo>& pods) const;

 private:
  static constexpr int kNoGuest = -1;

  // What a search reads of every node. It is apart from the entries, so that all of it fits the cache.
  struct Gate {
    GroupId group;
    uint32_t version = 0;
    int last_guest = kNoGuest;  // a position in the trial
    bool open = false;          // present, ready, and neither cordoned nor tainted for deletion
    bool starting = false;
  };
  struct alignas(64) CacheLine {
    Resources amounts;
  };
  enum class TrialStep : uint8_t { kAddedNode, kPlaced, kRemovedNode };
  struct Tried {
    TrialStep step = TrialStep::kPlaced;
    bool was_roomy = false;
    Slot slot = kNoSlot;
    int earlier_guest = kNoGuest;
    PodInfo guest;
  };

  Entry& entry(Slot slot) { return entries_[static_cast<size_t>(slot)]; }
  Gate& gate(Slot slot) { return gates_[static_cast<size_t>(slot)]; }
  const Gate& gate(Slot slot) const { return gates_[static_cast<size_t>(slot)]; }
  Resources& free_to_change(Slot slot) { return free_[static_cast<size_t>(slot)].amounts; }
  Slot slot_to_change(MachineId node, GroupId group);
  Slot slot_to_change(MachineId node);
  Slot take_slot(GroupId group);
  void release_if_unused(MachineId node, Slot slot);
  std::vector<PodInfo>::iterator resident(Slot slot, PodId pod);
  void set_present(Slot slot, bool present);
  template <int Sign>
  void account(Slot slot, const PodInfo& resident);
  void update_roomy(Slot slot);

  const Catalog& catalog_;
  Resources smallest_request_;
  // These three are by slot.
  std::vector<Entry> entries_;
  std::vector<Gate> gates_;
  std::vector<CacheLine> free_;
  std::vector<Slot> free_slots_;
  IdMap<MachineId, Slot> slots_;
  int nodes_ = 0;
  SlotSet roomy_;
  PodSpread spread_;
  std::vector<Tried> trial_;
};

}  // namespace scalerace::cluster
