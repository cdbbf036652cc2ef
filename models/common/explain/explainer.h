#pragma once

#include "models/common/explain/query.h"
#include "models/common/model.h"

namespace scalerace::explain {

class Explainers;

// What one model adds to the answers that the facts give. It is asked only the questions of its role. The
// defaults name its faults and quote its last decision about the subject.
class Explainer {
 public:
  Explainer(const Model& its_model, const Query& its_query) : model(its_model), query(its_query) {}
  virtual ~Explainer() = default;

  Actor actor() const { return model.actors().front(); }

  // Each record up to the time in question, for what the last record of its kind does not tell. The query's
  // state is that just after it.
  virtual void remember(const Record& /*record*/) {}

  // What keeps a scaler from deciding at all, or a provider from meeting the group's target.
  virtual void add_obstacles(GroupId group, Reasons& reasons) const;

  // ---- A node scaler ----

  // Why it keeps these nodes, on which it has made like decisions. Returns words to follow `NODE is`.
  virtual std::string explain_kept(GroupId group, const std::vector<MachineId>& nodes,
                                   Reasons& reasons) const;
  // Why it adds no node to these suitable groups. Returns those whose missing nodes the pods wait for.
  virtual std::vector<GroupId> explain_pending(WorkloadId workload, const std::vector<GroupId>& groups,
                                               Reasons& reasons) const;
  // What it does about a machine that has no Node.
  virtual void explain_unregistered(GroupId /*group*/, Reasons& /*reasons*/) const {}
  // What misled it into the scale-up that the group was carrying out at that time, if anything did.
  virtual void explain_origin(GroupId /*group*/, Time /*then*/, Reasons& /*reasons*/) const {}
  // Adds the settings and the timer of its wait for new nodes.
  virtual void add_scale_up_timeout(GroupId /*group*/, Reason& /*wait*/) const {}
  virtual SettingValues drain_settings() const { return {}; }
  // The change with which it cleans up after a scale-down that it forgot.
  virtual SettingValues lift_stray_taint() const { return {}; }

  // ---- A provider ----

  // Adds to the reasons, whose last is the start of the machine's deletion.
  virtual void explain_deletion(const MachineState& /*machine*/, Reasons& /*reasons*/) const {}
  // Why a Ready node is to be replaced, and what it waits for. Returns words to follow `NODE is`.
  virtual std::string explain_replacement(const MachineState& /*machine*/, Reasons& /*reasons*/) const {
    return "still running";
  }
  // Why it has not replaced a machine whose node is no longer Ready.
  virtual void explain_unhealthy(const MachineState& /*machine*/, Reasons& /*reasons*/) const {}
  // What makes it refuse to shrink the group by so many; for 0, what makes it disable scale-down of its
  // nodes.
  virtual void add_removal_obstacles(GroupId /*group*/, int /*machines*/, Reasons& /*reasons*/) const {}
  // Adds to the reasons, whose last is that the group has no surplus for which this chosen machine could go.
  virtual void explain_no_surplus(const MachineState& /*machine*/, Reasons& /*reasons*/) const {}

  // ---- A pod scaler ----

  // Why it chose the workload's replicas. Empty if it does not scale that workload.
  virtual std::optional<Answer> explain_replicas(WorkloadId workload) const;

  const Model& model;
  const Explainers* peers = nullptr;  // those of all the models that run

 protected:
  const Query& query;

 private:
  bool quote(const Record* decision, Reasons& reasons) const;
};

}  // namespace scalerace::explain
