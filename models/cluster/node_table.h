#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "models/cluster/pod_spread.h"
#include "models/objects/api_objects.h"
#include "models/objects/catalog.h"
#include "models/objects/id_map.h"

namespace scalerace::cluster {

// A pod's share of a node.
struct Resident {
  PodId pod;
  WorkloadId workload;
  bool terminating = false;
};

// Nodes with what is bound to them, and the scheduler's filters over both. The scheduler keeps one of the
// truth. The autoscaler keeps one of its caches, and simulates in it by trials that it takes back.
class NodeTable {
 public:
  struct Entry {
    Resources free;
    GroupId group;
    bool present = false;  // pods can be known before their node, and outlast it
    bool open = false;     // ready, and neither cordoned nor tainted for deletion
    Node node;             // its id is not valid if it is only simulated
    Resources daemons;     // what its DaemonSet pods request
    std::vector<Resident> pods;
  };

  // `count_all` keeps pod counts for workloads without hard topology rules too, which scoring needs.
  NodeTable(const Catalog& catalog, bool count_all);

  void set_node(const Node& node);
  void remove_node(MachineId node);
  void bind(MachineId node, GroupId group, const Resident& resident);
  void unbind(MachineId node, PodId pod);
  void set_terminating(MachineId node, PodId pod);

  Slot slots() const { return static_cast<Slot>(entries_.size()); }
  int nodes() const { return nodes_; }
  const Entry& operator[](Slot slot) const { return entries_[static_cast<size_t>(slot)]; }
  Slot slot_of(MachineId node) const {
    const Slot* slot = slots_.find(node);
    return slot != nullptr ? *slot : kNoSlot;
  }
  const PodSpread& spread() const { return spread_; }

  // Everything but room and topology.
  bool admits(WorkloadId workload, const Entry& node) const {
    const Match& match = catalog_.match(workload, node.group);
    return node.present && node.open && match.allowed() &&
           (!node.node.status.starting || match.tolerates_startup);
  }
  bool fits(WorkloadId workload, Slot slot) const {
    const Entry& node = (*this)[slot];
    return node.free.holds(catalog_.request(workload)) && admits(workload, node) &&
           spread_.allows(workload, slot, node.group);
  }

  // Visits the nodes that the pod fits, going round from `start`, until `accept` takes one.
  Slot find(WorkloadId workload, Slot start, auto&& accept) const {
    const auto search = [&](Slot from, Slot to) {
      for (Slot slot = next_roomy(from); slot < to; slot = next_roomy(slot + 1)) {
        if (fits(workload, slot) && accept(slot)) return slot;
      }
      return kNoSlot;
    };
    start = std::min(start, slots());
    const Slot found = search(start, slots());
    return found != kNoSlot ? found : search(0, start);
  }

  // A trial: these three can be taken back, and nothing else may change the table until they are.
  Slot try_adding_node(GroupId group);
  void try_placing(Slot slot, const Resident& resident);
  void try_removing_node(Slot slot);
  size_t trial_mark() const { return trial_.size(); }
  void take_back_to(size_t mark);

 private:
  enum class TrialStep : uint8_t { kAddedNode, kPlaced, kRemovedNode };
  struct Tried {
    TrialStep step;
    Slot slot;
  };

  Entry& entry(Slot slot) { return entries_[static_cast<size_t>(slot)]; }
  Slot slot_for(MachineId node, GroupId group);
  Slot take_slot(GroupId group);
  void release_if_unused(MachineId node, Slot slot);
  void set_present(Slot slot, bool present);
  void add_resident(Slot slot, const Resident& resident);
  void account(Slot slot, const Resident& resident, int sign);
  void update_roomy(Slot slot);

  Slot next_roomy(Slot from) const {
    for (auto word = static_cast<size_t>(from) / 64; word < roomy_.size(); ++word) {
      const bool first = word == static_cast<size_t>(from) / 64;
      const uint64_t bits =
          roomy_[word] & (first ? ~uint64_t{0} << (static_cast<size_t>(from) % 64) : ~uint64_t{0});
      if (bits != 0) return static_cast<Slot>(word * 64) + std::countr_zero(bits);
    }
    return slots();
  }

  const Catalog& catalog_;
  Resources smallest_request_;
  std::vector<Entry> entries_;
  std::vector<Slot> free_slots_;
  IdMap<MachineId, Slot> slots_;
  int nodes_ = 0;
  std::vector<uint64_t>
      roomy_;  // a bit for each open node that the smallest pod fits; searches skip the rest
  PodSpread spread_;
  std::vector<Tried> trial_;
};

}  // namespace scalerace::cluster
