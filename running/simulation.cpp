#include "running/simulation.h"

#include "checks/judge.h"
#include "models/common/world.h"
#include "running/event_player.h"
#include "running/exec/exec_policy.h"
#include "scenarios/format/cluster_size.h"
#include "trace/trace.h"

namespace scalerace {
namespace {

class SimulationContext final : public exec::CountingContext {
 public:
  SimulationContext(const Simulation& simulation, uint64_t seed, const EventQueue& queue)
      : simulation_(&simulation), seed_(seed), queue_(&queue) {}

  std::string_view scenario() const override { return simulation_->scenario().name; }
  uint64_t seed() const override { return seed_; }
  Time now() const override { return queue_->now(); }
  std::string name(GroupId group) const override { return simulation_->names().of(group); }
  std::string name(WorkloadId workload) const override { return simulation_->names().of(workload); }
  std::string name(GroupId group, MachineId machine) const override {
    return simulation_->names().of(group, machine);
  }

 private:
  const Simulation* simulation_;
  uint64_t seed_;
  const EventQueue* queue_;
};

// Ends a run with an InputError when its controllers ask for more nodes or pods than the limits allow. The
// reader has checked only what the scenario asks for itself.
class GrowthLimit : public Observer {
 public:
  explicit GrowthLimit(const Scenario& scenario) : name_(scenario.name), size_(scenario) {}

  Kinds kinds() const override { return kinds_of<record::TargetChanged, record::ReplicasChanged>(); }

  void on_record(const Record& record) override {
    if (const auto* target = record.as<record::TargetChanged>()) size_.set(target->group, target->to);
    if (const auto* count = record.as<record::ReplicasChanged>()) size_.set(count->workload, count->to);
    if (!size_.within_limits()) size_.enforce({std::string(name_)}, " at " + format_rounded(record.at));
  }

 private:
  std::string_view name_;
  ClusterSize size_;
};

}  // namespace

std::vector<std::pair<std::string, const StepSeries*>> RunResult::pending_pods() const {
  std::vector<std::pair<std::string, const StepSeries*>> all;
  for (const NamedSeries& series : judgement.series) {
    const std::optional<SeriesKey> key = series.key();
    if (key && key->measure == SeriesKey::kPendingPods && !series.steps.empty())
      all.emplace_back(key->subject, &series.steps);
  }
  return all;
}

Simulation::Simulation(Scenario scenario)
    : scenario_(std::move(scenario)),
      catalog_(scenario_.groups, scenario_.workloads, shapes_of_models(scenario_)),
      models_(models_in_use(scenario_)) {
  for (const NodeGroupSpec& group : scenario_.groups) names_.groups.push_back(group.name);
  for (const WorkloadSpec& workload : scenario_.workloads) names_.workloads.push_back(workload.name);
}

RunResult Simulation::run(const NamedPolicy& policy, const RunOptions& options) const {
  const std::unique_ptr<Policy> decisions = policy.make();
  EventQueue queue;
  const SimulationContext context(*this, options.seed, queue);
  decisions->begin(context);
  Trace trace(queue.now());
  GrowthLimit growth(scenario_);
  trace.subscribe(growth);
  Judge judge(catalog_, names_, scenario_.checks, checks_of_models(scenario_), options.with_causes);
  trace.subscribe(judge.observer());
  for (Observer* observer : options.observers) trace.subscribe(*observer);

  Environment environment{queue, trace, catalog_, *decisions, Random(options.seed), options.skip_nothing};
  World world(scenario_, environment, models_);
  EventPlayer events(scenario_.events, queue, trace, world);
  queue.run_until(scenario_.duration);
  return {policy.name,
          options.seed,
          queue.handled(),
          trace.digest(),
          judge.finish(scenario_.duration, scenario_.observed),
          events.ineffective_events(),
          context.unasked_programs > 0};
}

}  // namespace scalerace
