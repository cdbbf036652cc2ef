#include "models/hpa/controller.h"

#include <algorithm>

#include "models/api/client.h"
#include "models/api/work_queue.h"
#include "models/hpa/decisions.h"
#include "models/hpa/normalizer.h"
#include "models/hpa/replica_calculator.h"
#include "models/objects/containers.h"

namespace scalerace::hpa {
namespace {

// The next sync comes one period after this one ends. A real one takes only a few milliseconds, far less
// than the round trips that a scenario gives its writes, so the first part of a sync takes no time here.
// Syncs still drift late, which is why an entry that is one window old has expired.
constexpr Duration kOrdinarySync = 250ms;
constexpr Duration kDrift = 1ms;

using cluster::HorizontalPodAutoscaler;

// HorizontalController, of kubernetes/pkg/controller/podautoscaler.
class HpaController : public api::Controller, api::Watcher<HorizontalPodAutoscaler> {
 public:
  HpaController(api::Program& program, const Dependencies& dependencies)
      : program_(program),
        settings_(dependencies.settings),
        flags_(settings_.flags),
        release_(release_of(settings_.version)),
        hpas_(dependencies.cluster.hpas),
        workloads_(dependencies.cluster.workloads),
        metrics_api_(dependencies.metrics),
        scales_(program, "scales", flags_.client),
        metrics_(program, "metrics", flags_.client),
        metrics_latency_(program.random.stream("metrics latency")),
        pods_(program, dependencies.cluster.pods.store(), flags_, release_),
        calculator_(flags_.tolerance, release_),
        queue_(program.process, flags_.workers, [this](WorkloadId workload) { return work(workload); }) {
    for (const WorkloadId workload : dependencies.declared) {
      Random random =
          program.random.stream("first sync").stream(program.environment().catalog.spec(workload).name);
      const Duration first = settings_.first_sync.value_or(random.draw({1us, flags_.sync_period}));
      enqueue(workload, program.restarted.valid() ? flags_.sync_period : first);
    }
    hpas_.for_each([this](const HorizontalPodAutoscaler& hpa) { enqueue(hpa.id, flags_.sync_period); });
    hpas_.watch(this);
  }
  HpaController(const HpaController&) = delete;
  HpaController& operator=(const HpaController&) = delete;
  ~HpaController() override { hpas_.unwatch(this); }

 private:
  struct Memory {
    Normalizer normalizer;
    HpaSynced reported;
    RecordId record;
  };

  void committed(WorkloadId workload, const HorizontalPodAutoscaler* hpa) override {
    if (hpa != nullptr) enqueue(workload, flags_.sync_period);
  }

  // enqueueHPA. A change to an HPA that is in the queue does not make its sync come sooner.
  void enqueue(WorkloadId workload, Duration delay) {
    if (queued_.contains(workload)) return;
    queued_.insert(workload);
    queue_.add_after(workload, delay);
  }

  Time clock_of_sync(Time began) const { return std::max(began, program_.now() - kOrdinarySync); }

  // processNextWorkItem and reconcileKey.
  Task<> work(WorkloadId workload) {
    const Time began = program_.now();
    if (hpas_.find(workload) != nullptr) {
      co_await sync(workload, began);
    } else {
      memories_.erase(workload);
    }
    queue_.add_after(workload, clock_of_sync(began) + flags_.sync_period + kDrift - program_.now());
  }

  // reconcileAutoscaler. It works on a copy, since the object may change or go while a request is under way.
  Task<> sync(WorkloadId workload, Time began) {
    const HorizontalPodAutoscaler hpa = hpas_.at(workload);
    const HpaSpec& spec = *hpa.spec;
    ensure(spec.min_replicas <= spec.max_replicas, "an HPA's minReplicas is at most its maxReplicas");
    const api::Reply<cluster::Scale> scale = co_await read_scale(workload);
    if (!scale.ok()) co_return;
    const int current = release_.current_from_status ? scale.object.status_replicas : scale.object.replicas;
    Memory& memory = memory_of(workload);
    memory.normalizer.begin_sync(clock_of_sync(began), current);

    HpaSynced synced{workload, current, current, current, HpaRule::kScaledToZero};
    if (scale.object.replicas > 0 && (current > spec.max_replicas || current < spec.min_replicas)) {
      synced.desired = std::clamp(current, spec.min_replicas, spec.max_replicas);
      synced.rule = current > spec.max_replicas ? HpaRule::kAboveMax : HpaRule::kBelowMin;
    } else if (scale.object.replicas > 0) {
      const std::optional<Proposal> proposal =
          co_await recommend(workload, &spec, current, scale.object.status_replicas);
      decide(synced, hpa, proposal, clock_of_sync(began));
    }
    if (synced != memory.reported || synced.desired != current) {
      memory.reported = synced;
      memory.record = program_.emit(synced, {metrics_api_.cause(workload),
                                             synced.desired != current ? scale.object.cause : RecordId{}});
    }
    if (synced.desired == current) co_return;

    ensure(scale.object.replicas > 0, "an HPA leaves a workload with 0 replicas alone");
    // A policy may answer with any count in place of the minimum.
    ensure(synced.desired <= spec.max_replicas || release_.rate_limit_beats_max ||
               synced.rule == HpaRule::kMinReplicas,
           "an HPA writes no more than its maxReplicas");
    const api::Response written = co_await write_scale(workload, scale.object.version, synced.desired,
                                                       spec.min_replicas, memory.record);
    if (!written.ok()) co_return;
    memory.normalizer.scaled(spec, clock_of_sync(began), synced.desired - current);
    set_status(workload, clock_of_sync(began), memory.record);
  }

  // setStatus and updateStatusIfNeeded. The request is not modelled, so no fault applies to it.
  void set_status(WorkloadId workload, Time scaled, RecordId cause) {
    if (hpas_.find(workload) == nullptr) return;
    hpas_.change(workload, {kActor, {cause}},
                 [&](HorizontalPodAutoscaler& hpa) { hpa.status.last_scale_time = scaled; });
  }

  // computeReplicasForMetrics. The largest proposal wins. If a metric fails, the others may only keep or
  // raise the count.
  Task<std::optional<Proposal>> recommend(WorkloadId workload, const HpaSpec* spec, int current,
                                          int status_replicas) {
    std::optional<Proposal> best;
    bool any_failed = false;
    for (const MetricSpec& metric : spec->metrics) {
      const api::Call call{
          Resource::kMetrics, Method::kList, {},
          workload,           kNever,        metrics_latency_.draw(settings_.metrics_latency)};
      const api::Response response = co_await metrics_.touch(call);
      const std::optional<Proposal> proposal =
          response.ok() ? propose(workload, metric, current, status_replicas) : std::nullopt;
      any_failed = any_failed || !proposal;
      if (proposal && (!best || proposal->replicas > best->replicas)) best = proposal;
    }
    if (any_failed && best && (best->replicas < current || release_.any_failed_metric_ends_sync))
      best.reset();
    co_return best;
  }

  // computeReplicasForMetric.
  std::optional<Proposal> propose(WorkloadId workload, const MetricSpec& metric, int current,
                                  int status_replicas) {
    const std::optional<Sample> sample = metrics_api_.read(workload, metric);
    if (!sample) return std::nullopt;
    if (metric.type == MetricType::kExternal || metric.type == MetricType::kObject) {
      return calculator_.from_value(metric, sample->ready, current, status_replicas,
                                    pods_.ready_count(workload));
    }
    const bool cpu = metric.type == MetricType::kResource && metric.name == std::string_view("cpu");
    const int64_t request = utilization_request(program_.environment().catalog.spec(workload), metric);
    return calculator_.from_pods(metric, *sample, pods_.group(workload, cpu, *sample), request, current);
  }

  void decide(HpaSynced& synced, const HorizontalPodAutoscaler& hpa, const std::optional<Proposal>& proposal,
              Time now) {
    synced.rule = HpaRule::kMetricsFailed;
    if (!proposal) return;
    const Desired recommendation{proposal->replicas,
                                 proposal->tolerated ? HpaRule::kTolerated : HpaRule::kMetrics};
    const Desired desired =
        memory_of(synced.workload)
            .normalizer.normalize(*hpa.spec, now, synced.current, recommendation, hpa.status.last_scale_time);
    synced.recommended = proposal->replicas;
    synced.desired = desired.replicas;
    synced.rule = desired.rule;
    synced.ratio = static_cast<int>(std::min(proposal->ratio * 100, 1e9));
    synced.counted = proposal->pods.counted();
    synced.unready = proposal->pods.unready;
    synced.missing = proposal->pods.missing;
  }

  // scaleForResourceMappings.
  Task<api::Reply<cluster::Scale>> read_scale(WorkloadId workload) {
    return scales_.request<cluster::Scale>({Resource::kDeployments, Method::kGet, {}, workload},
                                           [&workloads = workloads_, workload](cluster::Scale& scale) {
                                             scale = workloads.scale(workload);
                                             return Status::kOk;
                                           });
  }

  Task<api::Response> write_scale(WorkloadId workload, uint32_t version, int replicas, int min_replicas,
                                  RecordId cause) {
    return scales_.command({Resource::kDeployments, Method::kUpdate, {}, workload},
                           [=, &workloads = workloads_] {
                             if (workloads.scale(workload).version != version) return Status::kConflict;
                             workloads.set_replicas(workload, replicas, {kActor, {cause}}, min_replicas);
                             return Status::kOk;
                           });
  }

  Memory& memory_of(WorkloadId workload) {
    std::unique_ptr<Memory>& memory = memories_[workload];
    if (!memory)
      memory = std::make_unique<Memory>(Memory{{workload, flags_, release_, program_.environment().policy}});
    return *memory;
  }

  api::Program& program_;
  const Settings& settings_;
  const Flags& flags_;
  const Release release_;
  cluster::Hpas& hpas_;
  cluster::Workloads& workloads_;
  cluster::MetricsApi& metrics_api_;
  api::Client scales_;
  api::Client metrics_;
  Random metrics_latency_;
  PodCache pods_;
  ReplicaCalculator calculator_;
  api::WorkQueue<WorkloadId> queue_;
  IdSet<WorkloadId> queued_;
  IdMap<WorkloadId, std::unique_ptr<Memory>> memories_;
};

}  // namespace

std::unique_ptr<api::Controller> start(api::Program& program, const Dependencies& dependencies) {
  return std::make_unique<HpaController>(program, dependencies);
}

}  // namespace scalerace::hpa
