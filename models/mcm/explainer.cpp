#include "models/common/explain/explainer.h"
#include "models/mcm/decisions.h"
#include "models/mcm/programs.h"
#include "models/mcm/settings.h"

namespace scalerace::mcm {
namespace {

using namespace explain;

class McmExplainer final : public Explainer {
 public:
  using Explainer::Explainer;

  void add_obstacles(GroupId group, Reasons& reasons) const override {
    Explainer::add_obstacles(group, reasons);
    const LastRecord* frozen = query.then.last<MachineSetFrozen>(group);
    if (query.state.of(group).missing() > 0 && frozen != nullptr && frozen->as<MachineSetFrozen>().frozen)
      reasons.push_back(query.reason(*frozen, "machine-set-frozen", flags({"safety-up", "safety-down"})));

    const LastRecord* queued = query.then.last<record::KeyQueued>(group);
    const LastRecord* acted = query.then.last<MachineSetActed>(group);
    if (queued == nullptr || weight_of(queued->record) == Weight::kNoise ||
        query.state.of(group).surplus() == 0)
      return;
    if (acted != nullptr && acted->record.id > queued->record.id) return;
    reasons.push_back(query.reason(*queued, "backlog", flags({"kube-api-qps", "concurrent-syncs"})));
    reasons.back().ended = query.then.later<MachineSetActed>(group);
  }

  void explain_deletion(const MachineState& machine, Reasons& reasons) const override {
    if (machine.movable_pods > 0) {
      const Duration timeout =
          flags_of(query.spec.groups.at(machine.group.index()), settings()).drain_timeout;
      Reason& deletion = reasons.back();
      deletion.settings = query.budgets(machine.pods);
      deletion.settings.push_back({"--machine-drain-timeout", format_duration(timeout)});
      if (timeout > 0s) deletion.timer = *deletion.since + timeout;
    }
    query.add_faults(kMachineController, reasons);
  }

 private:
  const Settings& settings() const { return query.spec.settings.get<Settings>(); }

  SettingValues flags(FlagNames wanted) const {
    ManagerFlags all = settings().flags;
    return values_of(declare(all), settings().version, wanted);
  }
};

}  // namespace

std::unique_ptr<Explainer> make_explainer(const Model& model, const Query& query) {
  return std::make_unique<McmExplainer>(model, query);
}

}  // namespace scalerace::mcm
