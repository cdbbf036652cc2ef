#include "models/cluster/workloads.h"

#include <algorithm>
#include <map>

// The workloads' state, and what changes it. workload_steps.cpp has the controllers' reconcile steps.
namespace scalerace::cluster {
namespace {

constexpr Duration kReaction = 20ms;

bool has_volume(const WorkloadSpec& spec) {
  const auto exists = [](const VolumeClaim& claim) { return !claim.zones.empty(); };
  return std::ranges::any_of(spec.claims, exists) || std::ranges::any_of(spec.claim_templates, exists);
}

// Moves each workload that needs other pods beside it behind the first workload that makes such pods.
std::vector<WorkloadId> with_affinity_met(const std::vector<WorkloadId>& order, const PlacementRules& rules) {
  std::vector<WorkloadId> result;
  std::vector<bool> has_pods(rules.counters().size());
  std::map<CounterId, std::vector<WorkloadId>> waiting;
  for (const WorkloadId workload : order) {
    const PodRules& own = rules.of(workload);
    if (!own.affinity.empty() && !own.meets_own_affinity && !has_pods[own.affinity.front().counter.index()]) {
      waiting[own.affinity.front().counter].push_back(workload);
      continue;
    }
    result.push_back(workload);
    for (size_t next = result.size() - 1; next < result.size(); ++next) {
      for (const CounterId counter : rules.of(result[next]).counted_in) {
        has_pods[counter.index()] = true;
        if (const auto freed = waiting.extract(counter))
          result.insert(result.end(), freed.mapped().begin(), freed.mapped().end());
      }
    }
  }
  for (const auto& [counter, left] : waiting) result.insert(result.end(), left.begin(), left.end());
  return result;
}

}  // namespace

Workloads::Workloads(Environment& environment, ClusterSnapshot& table, Pods& pods, Scheduler& scheduler)
    : environment_(environment), table_(table), pods_(pods), scheduler_(scheduler) {
  for (const WorkloadSpec& spec : environment.catalog.workloads()) {
    State& state = states_.emplace_back();
    state.replicas = state.sized_replicas = spec.replicas;
    state.completions_to_start = spec.completions.value_or(spec.replicas) - spec.replicas;
    state.max_surge = spec.max_surge;
    state.max_unavailable = spec.max_unavailable;
    state.sets.push_back(
        {.size = spec.replicas, .sized_for = spec.replicas + spec.max_surge.rounded_up(spec.replicas)});
    if (spec.kind == WorkloadKind::kStatefulSet) state.ordinals = std::make_unique<Ordinals>();
    read_safe_to_evict(WorkloadId::at(states_.size() - 1), spec.annotations);
    state.random = environment.random.stream("workloads").stream(spec.stream_name());
  }
  pods.listen([this](const Pod* before, const Pod* after) { on_pod(before, after); });
}

void Workloads::read_safe_to_evict(WorkloadId workload, const Labels& annotations) {
  const auto given = annotations.find(kSafeToEvictAnnotation);
  const std::string value = given != annotations.end() ? given->second : "";
  of(workload).safe_to_evict =
      value == "true" || value == "false" ? std::optional(value == "true") : std::nullopt;
  on_completion_.set(workload, value == "on-completion");
}

// The order in which the pods were created is unknown. Placing first those that a volume
// ties to a zone, and then the largest, leaves the fewest pending.
std::vector<WorkloadId> settling_order(const Catalog& catalog) {
  std::vector<WorkloadId> order;
  order.reserve(catalog.workloads().size());
  for (size_t index = 0; index < catalog.workloads().size(); ++index) order.push_back(WorkloadId::at(index));
  std::ranges::stable_sort(order, std::greater{}, [&](WorkloadId workload) {
    const Resources& request = catalog.request(workload);
    return std::tuple(catalog.is_daemon_set(workload), catalog.spec(workload).priority,
                      has_volume(catalog.spec(workload)), request.cpu(), request.memory());
  });
  return with_affinity_met(order, catalog.rules());
}

void Workloads::settle() {
  for (const WorkloadId workload : settling_order(environment_.catalog)) settle(workload);
}

void Workloads::settle(WorkloadId workload) {
  const Catalog& catalog = environment_.catalog;
  State& state = of(workload);
  std::vector<Slot> hosts;
  if (catalog.is_daemon_set(workload)) {
    for (Slot slot = 0; slot < table_.slots(); ++slot) {
      if (std::ranges::count(catalog.daemon_sets(table_.shape(slot)), workload) > 0) hosts.push_back(slot);
    }
    state.replicas = static_cast<int>(hosts.size());
  }
  state.cause = environment_.trace.emit(actors::kCluster,
                                        record::ReplicasChanged{workload, state.replicas, state.replicas});
  for (const Slot slot : hosts) pods_.settle(workload, slot);
  if (catalog.is_daemon_set(workload)) return;
  if (state.ordinals) return settle_stateful_set(workload);
  for (int placed = 0; placed < state.replicas; ++placed) {
    const Slot slot = scheduler_.pick({.workload = workload});
    // The rest have been pending since just before the run.
    if (slot == kNoSlot && !catalog.groups().empty())
      return create_pods(workload, 0, state.replicas - placed, 1us);
    pods_.settle(workload, slot);
  }
}

void Workloads::settle_stateful_set(WorkloadId workload) {
  const Catalog& catalog = environment_.catalog;
  std::vector<int> pending;
  for (int ordinal = 0; ordinal < of(workload).replicas; ++ordinal) {
    if (!pending.empty() && !catalog.spec(workload).parallel_pods) break;
    const bool may_fit = pending.empty() || catalog.rules().of(workload).by_ordinal;
    const Slot slot = may_fit ? scheduler_.pick({.workload = workload, .ordinal = ordinal}) : kNoSlot;
    if (slot == kNoSlot && !catalog.groups().empty()) {
      pending.push_back(ordinal);
    } else {
      pods_.settle(workload, slot, ordinal);
    }
  }
  create_ordinals(workload, pending, 1us);
}

Scale Workloads::scale(WorkloadId workload) const {
  const State& state = of(workload);
  Scale scale{.replicas = state.replicas, .version = state.version, .cause = state.cause};
  for (const ReplicaSet& set : state.sets) scale.status_replicas += set.pods.size();
  return scale;
}

void Workloads::set_replicas(WorkloadId workload, int replicas, const Origin& origin, int min_replicas) {
  State& state = of(workload);
  if (state.replicas == replicas) return;
  const record::ReplicasChanged changed{workload, state.replicas, replicas, min_replicas};
  state.cause = environment_.trace.emit(origin.actor, changed, origin.causes);
  state.replicas = replicas;
  ++state.version;
  if (budget(workload)) ++budget_version_;
  wake(workload);
}

void Workloads::roll_out(const action::Rollout& rollout, RecordId cause) {
  State& state = of(rollout.workload);
  state.max_surge = rollout.max_surge.value_or(state.max_surge);
  state.max_unavailable = rollout.max_unavailable.value_or(state.max_unavailable);
  state.sets.push_back({.revision = state.sets.back().revision + 1});
  state.rollout = cause;
  state.updated_from = Ordinals::kNone;
  ++state.version;
  wake(rollout.workload);
}

void Workloads::update(const action::Update& update) {
  State& state = of(update.workload);
  state.updated = update.after;
  read_safe_to_evict(update.workload, update.after->annotations);
  ++budget_version_;
  ++updates_;
}

const Labels& Workloads::annotations(WorkloadId workload) const {
  return of(workload).updated ? of(workload).updated->annotations
                              : environment_.catalog.spec(workload).annotations;
}

const std::optional<DisruptionBudget>& Workloads::budget(WorkloadId workload) const {
  return of(workload).updated ? of(workload).updated->pdb : environment_.catalog.spec(workload).pdb;
}

void Workloads::start_daemons(MachineId node, bool tolerating_startup) {
  const Slot slot = table_.slot_of(node);
  for (const WorkloadId workload : environment_.catalog.daemon_sets(table_.shape(slot))) {
    if (environment_.catalog.match(workload, table_.shape(slot)).tolerates_startup != tolerating_startup)
      continue;
    set_replicas(workload, of(workload).replicas + 1, {});
    create_daemon(workload, slot);
  }
}

void Workloads::update_set(const Pod& pod, bool is_active) {
  ReplicaSet& set = *std::ranges::find(of(pod.workload).sets, pod.revision, &ReplicaSet::revision);
  if (is_active) {
    set.pods.set(pod, pod.bound ? table_.slot_of(pod.node) : kNoSlot);
  } else {
    set.pods.erase(pod.id);
  }
}

void Workloads::on_pod(const Pod* before, const Pod* after) {
  const Pod& pod = after != nullptr ? *after : *before;
  const WorkloadSpec& spec = environment_.catalog.spec(pod.workload);
  State& state = of(pod.workload);
  const bool was_active = before != nullptr && !before->terminating();
  const bool is_active = after != nullptr && !after->terminating();
  const int ready_change =
      static_cast<int>(is_active && after->ready) - static_cast<int>(was_active && before->ready);
  if (was_active || is_active) update_set(pod, is_active);
  if (state.ordinals) {
    state.ordinals->set(pod, after == nullptr);
    if (after == nullptr && pod.ordinal >= state.replicas)
      pods_.provisioner().release(pod.workload, pod.ordinal);
  }
  if (ready_change != 0 && budget(pod.workload)) ++budget_version_;
  if (was_active && !is_active) on_pod_ending(pod);
  if (spec.run_time && is_active && pod.running && (before == nullptr || !before->running))
    start_job_clock(pod);

  const bool stepwise = state.rollout.valid() || spec.kind == WorkloadKind::kStatefulSet;
  if (stepwise && (ready_change != 0 || after == nullptr)) wake(pod.workload);
}

// Nothing replaces a finished Job's pod, a pod without an owner, or the DaemonSet pod of a lost node.
void Workloads::on_pod_ending(const Pod& pod) {
  if (pod.ending == PodEnding::kScaledDown || pod.ending == PodEnding::kRollout) return;
  const WorkloadKind kind = environment_.catalog.spec(pod.workload).kind;
  // CronJobs counts the completions of its own Jobs.
  const bool is_last = pod.ending == PodEnding::kFinished && kind == WorkloadKind::kJob &&
                       of(pod.workload).completions_to_start-- <= 0;
  if (is_last || kind == WorkloadKind::kPod || kind == WorkloadKind::kDaemonSet) {
    set_replicas(pod.workload, std::max(0, of(pod.workload).replicas - 1), {});
  }
  wake(pod.workload);
}

void Workloads::start_job_clock(const Pod& pod) {
  const Duration run_time = of(pod.workload).random.draw(*environment_.catalog.spec(pod.workload).run_time);
  environment_.queue.after(run_time, [this, id = pod.id] {
    const Pod* running = pods_.find(id);
    if (running != nullptr && !running->terminating()) pods_.remove_at_once(id, PodEnding::kFinished);
  });
}

void Workloads::wake(WorkloadId workload) {
  if (std::exchange(of(workload).queued, true)) return;
  environment_.queue.after(kReaction, [this, workload] {
    of(workload).queued = false;
    reconcile(workload);
  });
}

}  // namespace scalerace::cluster
