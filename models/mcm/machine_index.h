#pragma once

#include <array>
#include <vector>

#include "models/api/informer.h"
#include "models/mcm/objects.h"
#include "models/objects/api_objects.h"
#include "models/objects/id_set.h"

namespace scalerace::mcm {

// The cached machines of one owner, with the sums that a pass needs, so that it need not visit them all.
struct MachineTally {
  IdSet<MachineId> all;
  IdSet<MachineId> failed;
  IdSet<MachineId> marked;  // and active
  std::array<int, kEnumSize<MachinePhase>> by_phase{};

  int in(MachinePhase phase) const { return by_phase.at(static_cast<size_t>(phase)); }
  int active() const { return all.size() - failed.size() - in(MachinePhase::kTerminating); }
};

// Keeps a tally for each MachineSet or for each group, by the member of Machine that names the owner.
template <class Owner>
class MachineIndex {
 public:
  MachineIndex(api::Informer<Machine>& machines, Owner Machine::* owner) : owner_(owner) {
    machines.for_each([this](const Machine& machine) { update(nullptr, &machine); });
    machines.on_change([this](const Machine* before, const Machine* after) { update(before, after); });
  }
  MachineIndex(const MachineIndex&) = delete;
  MachineIndex& operator=(const MachineIndex&) = delete;

  const MachineTally& of(Owner owner) const {
    const MachineTally* tally = tallies_.find(owner);
    return tally != nullptr ? *tally : empty_;
  }

 private:
  void update(const Machine* before, const Machine* after) {
    const Machine& machine = after != nullptr ? *after : *before;
    MachineTally& tally = tallies_[machine.*owner_];
    if (before != nullptr) --tally.by_phase.at(static_cast<size_t>(before->status.phase));
    if (after != nullptr) ++tally.by_phase.at(static_cast<size_t>(after->status.phase));
    if (before == nullptr || after == nullptr) tally.all.set(machine.id, after != nullptr);
    tally.failed.set(machine.id, after != nullptr && after->status.phase == MachinePhase::kFailed);
    tally.marked.set(machine.id, after != nullptr && after->spec.marked && after->active());
  }

  Owner Machine::* owner_;
  IdMap<Owner, MachineTally> tallies_;
  MachineTally empty_;
};

}  // namespace scalerace::mcm
