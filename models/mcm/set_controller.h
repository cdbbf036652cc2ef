#pragma once

#include <vector>

#include "models/mcm/manager_context.h"

namespace scalerace::mcm {

// Creates and deletes Machines to meet a MachineSet's replicas. It never checks its expectations, so a
// stale cache makes it create twice.
class SetController {
 public:
  explicit SetController(ManagerContext& context);
  virtual ~SetController() = default;

  api::WorkQueue<MachineSetId>& queue() { return queue_; }

 protected:
  static constexpr int kBurstReplicas = 100;  // the most that one pass creates, or deletes as surplus

  struct Victim {
    MachineId machine;
    DeletionReason reason{};
  };
  // What one pass is going to do.
  struct Plan {
    int active = 0;
    std::vector<Victim> first;  // deleted whatever the count
    int create = 0;
    std::vector<Victim> surplus;
    std::vector<Victim> last;
  };

  // The intent ledger overrides these three.
  virtual Plan make_plan(const MachineSet& set) const;
  // Upstream only logs a failed deletion. The next event tries again, or else the pass ten minutes later.
  virtual bool retries_deletions() const { return false; }
  virtual Task<bool> remove_machines(const MachineSet* set, const Plan* plan, RecordId cause);

  std::vector<Victim> pick_victims(const MachineSet& set, int surplus, const std::vector<Victim>& taken,
                                   bool also_inactive) const;

  ManagerContext& context_;

 private:
  Task<> work(MachineSetId set);
  Task<bool> reconcile(MachineSetId id);
  void add_stale_machines(const MachineSet& set, std::vector<Victim>& victims) const;
  std::vector<MachineId> first_to_go(std::vector<MachineView> machines, int count) const;
  Task<bool> add_finalizer(MachineSetId id, GroupId group);

  Task<bool> carry_out(const MachineSet* set, Plan plan);
  Task<bool> create_machines(const MachineSet* set, int count, RecordId cause);
  Task<bool> create_machine(const MachineSet* set, RecordId cause);
  Task<bool> delete_machines(GroupId group, std::vector<Victim> victims, RecordId cause);
  Task<bool> delete_machine(GroupId group, Victim victim, RecordId cause);
  Task<bool> write_status(MachineSet set, MachineCounts counts);

  api::WorkQueue<MachineSetId> queue_;
  Random ties_;
};

}  // namespace scalerace::mcm
