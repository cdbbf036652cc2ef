#pragma once

#include <string>

#include "recording/context.h"

namespace scalerace::recording {

// Turns the changes of real MachineDeployments and Machines into facts.
class MachineFacts {
 public:
  // MCM's resources must be defined, and MCM must not have started.
  explicit MachineFacts(Context& context);
  MachineFacts(const MachineFacts&) = delete;
  MachineFacts& operator=(const MachineFacts&) = delete;

  // What MCM has yet to do before time 0. For each group it adds a finalizer, then a revision, and then makes
  // the machines; and it deletes any machines too many.
  int64_t steps_left() const;

 private:
  void on_deployment(const Json& before, const Json& after);
  void on_lowered(const Json& deployment, record::TargetChanged write, Time asked);
  void on_machine(const Json& before, const Json& after, bool gone);
  void follow_mark(ObjectNames::Machine machine, const std::string& name, bool marked);
  SizeReason reason_to_remove(MachineId machine) const;
  std::vector<MachineId> named_for_removal(const Json& deployment) const;
  DeletionReason deletion_reason(const Json& machine, ObjectNames::Machine known) const;
  const Json& deployment_of(GroupId group) const;

  Context& context_;
  Cache deployments_;
  Cache machines_;
  std::map<MachineId, RecordId> marks_;
};

}  // namespace scalerace::recording
