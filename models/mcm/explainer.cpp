#include <fmt/format.h>

#include <algorithm>

#include "input/words.h"
#include "models/cluster/rolling_update.h"
#include "models/common/explain/explainers.h"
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
    const GroupState& now = query.state.of(group);
    const bool short_of_machines = now.working() < now.target;
    const std::vector<const MachineState*> machines = query.machines(group);
    const auto unlaunched = std::ranges::find_if(machines, [&](const MachineState* machine) {
      return now.surplus() <= 0 && machine->booting && history(*machine).launched == kNever;
    });
    // Each program's faults are to blame only while it has work to do.
    add_faults(kManager, short_of_machines || now.surplus() > 0 || now.failed > 0, reasons);
    add_faults(kMachineController, unlaunched != machines.end(), reasons);
    if (short_of_machines) {
      add_frozen(group, reasons);
      add_spent_surge(group, static_cast<int>(machines.size()), reasons);
    }
    if (unlaunched != machines.end()) {
      add_busy_workers(reasons);
      add_create_retry(**unlaunched, reasons);
    }
    if (now.surplus() != 0) add_backlog(group, reasons);
  }

  void explain_deletion(const MachineState& machine, Reasons& reasons) const override {
    if (machine.movable_pods > 0) {
      const Duration timeout = group_flags(machine.group).drain_timeout;
      Reason& deletion = reasons.back();
      deletion.settings.push_back({"--machine-drain-timeout", format_duration(timeout)});
      if (timeout > 0s) deletion.timer = *deletion.since + timeout;
    }
    add_faults(kMachineController, true, reasons);
    if (!machine.ready) return;
    if (!machine.cordoned) return add_busy_workers(reasons);
    if (const std::optional<Reason> blocked = query.blocked_drain(machine, kMachineController))
      reasons.push_back(*blocked);
  }

  void explain_unhealthy(const MachineState& machine, Reasons& reasons) const override {
    if (machine.failed) return add_faults(kManager, true, reasons);
    const Time since = history(machine).unready;
    const Duration timeout = group_flags(machine.group).health_timeout;
    const std::string name = query.names.of(machine.group, machine.id);
    const bool waiting = query.focus.at <= since + timeout;
    Reason wait{"health-timeout",
                kMachineController,
                fmt::format("replaces {} only after its node has been unready for {}", name,
                            format_duration(timeout)),
                {{"--machine-health-timeout", format_duration(timeout)}},
                since,
                since + timeout};
    reasons.push_back(blamed(wait, waiting ? Blame::kOrigin : Blame::kDelay,
                             fmt::format("MCM waits {} before it replaces an unhealthy machine of {}",
                                         format_duration(timeout), query.names.of(machine.group)),
                             {query.group_field(machine.group, "flags.machine-health-timeout", "10s")}));
    if (waiting) return;
    add_faults(kMachineController, true, reasons);
    if (release().one_health_replacement_at_a_time) add_running_replacement(machine, reasons);
  }

  void add_removal_obstacles(GroupId group, int machines, Reasons& reasons) const override {
    // The manager also has to take its annotation off the nodes afterwards.
    if (machines == 0) add_faults(kManager, true, reasons);
    add_rollout(
        group, "the group's target may not be lowered until it ends",
        fmt::format("the autoscaler cannot shrink {} during its rolling update", query.names.of(group)),
        reasons);
  }

  void explain_no_surplus(const MachineState& machine, Reasons& reasons) const override {
    Reason& stranded = reasons.back();
    const std::optional<Record>& mark = history(machine).last_mark;
    stranded.lift = next_release(&Release::deletes_marked_up_to_stamp);
    if (!history(machine).recorded) stranded.lift.push_back({"autoscaler.removal", "ledger"});
    // With both, MCM deletes it as soon as it gets to it.
    if (stranded.lift.empty()) {
      stranded.blame = Blame::kDelay;
      add_faults(kManager, true, reasons);
    }
    if (mark && mark->as<record::MachineChanged>()->change == MachineChange::kUnmarked)
      reasons.push_back(query.moment(*mark, "mark-reset"));
  }

 private:
  const Settings& settings() const { return query.spec.settings.get<Settings>(); }
  Release release() const { return release_of(settings().version); }
  const GroupFlags& group_flags(GroupId group) const {
    return flags_of(query.spec.groups.at(group.index()), settings());
  }
  const MachineHistory& history(const MachineState& machine) const {
    return query.then.history().of(machine.id);
  }

  SettingValues flags(FlagNames wanted) const {
    ManagerFlags all = settings().flags;
    return values_of(declare(all), settings().version, wanted);
  }

  // The first later release that has the behaviour, if this one lacks it.
  SettingValues next_release(bool Release::* behaviour) const {
    if (release().*behaviour) return {};
    for (const Version version : kPatches) {
      if (version > settings().version && release_of(version).*behaviour)
        return {{"mcm.version", to_string(version)}};
    }
    return {};
  }

  void add_faults(Actor component, bool to_blame, Reasons& reasons) const {
    const size_t first = reasons.size();
    query.add_faults(component, reasons);
    if (std::optional<Reason> wait = query.waits_for_tokens(component)) {
      const bool manager = component == kManager;
      const double qps =
          manager ? settings().flags.client.qps : settings().machine_controller_flags.client.qps;
      wait->settings = {{"--kube-api-qps", fmt::format("{}", qps)}};
      wait->lift = {{fmt::format("mcm.{}.kube-api-qps", manager ? "flags" : "machineControllerFlags"), "-1"}};
      reasons.push_back(std::move(*wait));
    }
    if (!to_blame) limit_blame(reasons, first, Blame::kNone);
  }

  void add_frozen(GroupId group, Reasons& reasons) const {
    const LastRecord* frozen = query.then.last<MachineSetFrozen>(group);
    if (frozen == nullptr || !frozen->as<MachineSetFrozen>().frozen) return;
    const int enough = settings().flags.safety_up + static_cast<int>(query.state.machines());
    reasons.push_back(blamed(query.reason(*frozen, "machine-set-frozen", flags({"safety-up", "safety-down"})),
                             Blame::kOrigin, "MCM has frozen the MachineSet of " + query.names.of(group),
                             {{"mcm.flags.safety-up", std::to_string(enough)}}));
  }

  void add_backlog(GroupId group, Reasons& reasons) const {
    const LastRecord* queued = query.then.last<record::KeyQueued>(group);
    const LastRecord* acted = query.then.last<MachineSetActed>(group);
    if (queued == nullptr || weight_of(queued->record) == Weight::kNoise) return;
    if (acted != nullptr && acted->record.id > queued->record.id) return;
    reasons.push_back(blamed(query.reason(*queued, "backlog", flags({"kube-api-qps", "concurrent-syncs"})),
                             Blame::kRule, "MCM's work queue has a backlog",
                             {{"mcm.flags.kube-api-qps", "-1"}}));
    reasons.back().ended = query.then.later<MachineSetActed>(group);
  }

  // Terminating machines count against maxSurge, so a slow drain also holds back the machines of a scale-up.
  void add_spent_surge(GroupId group, int machines, Reasons& reasons) const {
    const Record* rollout = query.then.history().rollout(group);
    if (rollout == nullptr || !release().surge_counts_status) return;
    const GroupState& now = query.state.of(group);
    const int target = now.target.value_or(0);
    const int surge = limits(*rollout).surge;
    if (machines < target + surge) return;
    add_rollout(
        group,
        fmt::format("MCM creates no machine while {}, {} of them terminating, fill the target of {} and a "
                    "surge of {}",
                    count_of(machines, "machine"), machines - now.active, target, surge),
        fmt::format("MCM creates no machine for {} until its rolling update moves on", query.names.of(group)),
        reasons);
  }

  cluster::RollingLimits limits(const Record& rollout) const {
    const auto& began = *rollout.as<record::EventBegan>();
    const auto& own =
        std::get<action::Rollout>(query.spec.events.at(static_cast<size_t>(began.event)).action);
    const NodeGroupSpec& spec = query.catalog.spec(began.group);
    return cluster::rolling_limits(query.state.of(began.group).target.value_or(0),
                                   own.max_surge.value_or(spec.max_surge),
                                   own.max_unavailable.value_or(spec.max_unavailable));
  }

  // Adds the group's rolling update, if it has one, and what holds that up.
  void add_rollout(GroupId group, const std::string& effect, const std::string& headline,
                   Reasons& reasons) const {
    const Record* rollout = query.then.history().rollout(group);
    if (rollout == nullptr) return;
    Reason reason =
        query.reason({*rollout, rollout->at}, "rolling-update",
                     {query.group_field(group, "maxSurge", std::to_string(limits(*rollout).surge))});
    reason.message += "; " + effect;
    reason.ended = query.then.later<record::RolloutEnded>(group);
    reasons.push_back(blamed(reason, Blame::kDeadlock, headline, without_event(*rollout)));
    add_holdups(group, reasons);
  }

  // What keeps the group's machines from coming or going. The summary of the last reason so far names it too.
  void add_holdups(GroupId group, Reasons& reasons) const {
    const size_t first = reasons.size();
    const std::vector<const MachineState*> machines = query.machines(group);
    for (const MachineState* machine : machines) {
      if (!machine->deleting || !machine->ready || reasons.size() > first) continue;
      if (const std::optional<Reason> blocked = query.blocked_drain(*machine, kMachineController))
        reasons.push_back(*blocked);
    }
    if (query.state.of(group).booting > 0) query.add_cloud_faults(group, reasons);
    limit_blame(reasons, first, Blame::kRule);
    if (reasons.size() > first) reasons[first - 1].headline += ", and " + reasons[first].headline;
  }

  void add_running_replacement(const MachineState& machine, Reasons& reasons) const {
    const std::vector<const MachineState*> machines = query.machines(machine.group);
    const auto busy = std::ranges::find_if(machines, [](const MachineState* other) {
      return other->deleting || other->failed || !other->first_ready.valid();
    });
    if (busy == machines.end()) return;
    constexpr Version kLastWithoutLimit{0, 43, 0};
    const char* state =
        (*busy)->deleting || (*busy)->failed ? "is still being removed" : "is not Running yet";
    reasons.push_back(blamed(
        {"one-replacement-at-a-time", kMachineController,
         fmt::format(
             "replaces {} only when every other machine of the group is Running or Unknown, and {} {}. No "
             "flag changes this; releases before 0.44 have no such limit",
             query.names.of(machine.group, machine.id), query.names.of(machine.group, (*busy)->id), state)},
        Blame::kDeadlock,
        fmt::format("MCM replaces the unhealthy machines of {} one at a time", query.names.of(machine.group)),
        {{"mcm.version", to_string(kLastWithoutLimit)}}));
    add_holdups(machine.group, reasons);
  }

  // A drain holds its worker from start to end.
  void add_busy_workers(Reasons& reasons) const {
    MachineControllerFlags all = settings().machine_controller_flags;
    if (release().separate_deletion_queue) return;
    int drains = 0;
    query.state.for_each_machine([&](const MachineState& machine) {
      drains += int{machine.deleting && !machine.gone && machine.movable_pods > 0 &&
                    query.catalog.spec(machine.group).provider == kProvider};
    });
    if (drains < all.workers) return;
    reasons.push_back(blamed({"workers-busy", kMachineController,
                              fmt::format("has {} to drain, and each drain holds one of its {}",
                                          count_of(drains, "node"), count_of(all.workers, "worker")),
                              values_of(declare(all), settings().version, {"concurrent-syncs"})},
                             Blame::kDeadlock, "drains hold all the workers of the machine controller",
                             {{"mcm.machineControllerFlags.concurrent-syncs", std::to_string(2 * drains)}}));
  }

  void add_create_retry(const MachineState& machine, Reasons& reasons) const {
    const std::optional<Record>& error = history(machine).create_error;
    if (!error) return;
    MachineControllerFlags all = settings().machine_controller_flags;
    Reason wait = query.moment(*error, "create-retry");
    wait.message += "; it waits before it tries again";
    if (release().waits_long_for_capacity)
      wait.settings = values_of(declare(all), settings().version, {"resource-exhausted-retry"});
    reasons.push_back(
        blamed(wait, Blame::kRule,
               "MCM waits before it tries again to create a machine of " + query.names.of(machine.group),
               flag_change(declare(all), settings().version, "mcm.machineControllerFlags",
                           "resource-exhausted-retry", "30s")));
  }
};

}  // namespace

std::unique_ptr<Explainer> make_explainer(const Model& model, const Query& query) {
  return std::make_unique<McmExplainer>(model, query);
}

}  // namespace scalerace::mcm
