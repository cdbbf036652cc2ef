#include "models/cluster/cron_jobs.h"

namespace scalerace::cluster {
namespace {

// The controller's nextScheduleDelta. It is why a starting deadline of 0 is always missed.
constexpr Duration kCronDelay = 100ms;
constexpr Duration kCronHorizon = 24h * 367;  // beyond the longest run

}  // namespace

CronJobs::CronJobs(Environment& environment, Pods& pods, Workloads& workloads)
    : environment_(environment), pods_(pods), workloads_(workloads) {
  for (size_t index = 0; index < environment.catalog.workloads().size(); ++index) {
    const WorkloadId workload = WorkloadId::at(index);
    if (environment.catalog.spec(workload).kind != WorkloadKind::kCronJob || spec(workload).suspend) continue;
    states_.try_emplace(workload);
    wait_for_next(workload, 0s);
  }
  if (!states_.empty()) pods.listen([this](const Pod* before, const Pod* after) { on_pod(before, after); });
}

void CronJobs::wait_for_next(WorkloadId workload, Time from) {
  const Time next = spec(workload).schedule.first(from, kCronHorizon);
  if (next == kNever) return;
  environment_.queue.at(next + kCronDelay, [this, workload] {
    states_.at(workload).unmet = environment_.now() - kCronDelay;
    sync(workload);
    wait_for_next(workload, environment_.now());
  });
}

// ControllerV2.syncCronJob. It also runs when a Job ends, so `Forbid` delays a run and need not drop it.
void CronJobs::sync(WorkloadId workload) {
  State& state = states_.at(workload);
  const CronSpec& cron = spec(workload);
  if (!state.unmet) return;
  const Time scheduled = *state.unmet;
  const std::optional<int> deadline = cron.starting_deadline_seconds;
  if (deadline && scheduled + *deadline * 1s < environment_.now()) return;
  if (cron.concurrency == ConcurrencyPolicy::kForbid && !state.active.empty()) return;
  if (cron.concurrency == ConcurrencyPolicy::kReplace && !state.active.empty())
    end_job(workload, state.active.begin()->first);
  state.unmet.reset();
  start_job(workload, scheduled);
}

void CronJobs::start_job(WorkloadId workload, Time scheduled) {
  State& state = states_.at(workload);
  const Job job{.left = environment_.catalog.spec(workload).completions.value_or(spec(workload).parallelism)};
  if (job.left == 0) return;
  state.active[scheduled] = job;
  state.short_of_pods.insert(scheduled);
  add_wanted(workload, wanted(workload, job));
  const std::optional<int> deadline = spec(workload).active_deadline_seconds;
  if (!deadline) return;
  environment_.queue.after(*deadline * 1s, [this, workload] {
    // All have the same deadline, so the oldest is due first. This one may have ended already.
    const State& now = states_.at(workload);
    if (!now.active.empty() && now.active.begin()->second.deadline <= environment_.now())
      end_job(workload, now.active.begin()->first);
    sync(workload);
  });
  state.active[scheduled].deadline = environment_.now() + *deadline * 1s;
}

// The Job is deleted or fails, and its pods go with it.
void CronJobs::end_job(WorkloadId workload, Time scheduled) {
  State& state = states_.at(workload);
  const Job job = std::move(state.active.extract(scheduled).mapped());
  state.short_of_pods.erase(scheduled);
  add_wanted(workload, -wanted(workload, job));
  for (const PodId pod : job.pods) {
    state.owners.erase(pod);
    pods_.remove(pod, PodEnding::kScaledDown, {.causes = {workloads_.scale(workload).cause}});
  }
}

void CronJobs::on_pod(const Pod* before, const Pod* after) {
  const Pod& pod = after != nullptr ? *after : *before;
  const auto found = states_.find(pod.workload);
  if (found == states_.end()) return;
  State& state = found->second;
  if (after == nullptr || pod.terminating()) return release(pod);
  if (before != nullptr || state.short_of_pods.empty()) return;
  const Time owner = *state.short_of_pods.begin();
  Job& job = state.active.at(owner);
  job.pods.insert(pod.id);
  state.owners[pod.id] = owner;
  if (std::ssize(job.pods) >= wanted(pod.workload, job)) state.short_of_pods.erase(owner);
}

// Only a pod that ran to its end is a completion. Any other is replaced, and its work starts again.
void CronJobs::release(const Pod& pod) {
  State& state = states_.at(pod.workload);
  const auto entry = state.owners.extract(pod.id);
  if (entry.empty()) return;
  const Time owner = entry.mapped();
  Job& job = state.active.at(owner);
  job.pods.erase(pod.id);
  const int before = wanted(pod.workload, job);
  if (pod.ending == PodEnding::kFinished) --job.left;
  add_wanted(pod.workload, wanted(pod.workload, job) - before);
  if (std::ssize(job.pods) < wanted(pod.workload, job)) state.short_of_pods.insert(owner);
  if (job.left > 0) return;
  state.active.erase(owner);
  environment_.queue.after(0s, [this, workload = pod.workload] { sync(workload); });
}

void CronJobs::add_wanted(WorkloadId workload, int pods) {
  workloads_.set_replicas(workload, states_.at(workload).wanted += pods, {});
}

int CronJobs::wanted(WorkloadId workload, const Job& job) const {
  return std::min(job.left, spec(workload).parallelism);
}

}  // namespace scalerace::cluster
