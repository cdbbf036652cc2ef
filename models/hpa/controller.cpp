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

class HpaController : public api::Controller {
 public:
  HpaController(api::Program& program, const Surroundings& surroundings)
      : program_(program),
        around_(surroundings),
        flags_(surroundings.settings.flags),
        release_(release_of(surroundings.settings.version)),
        scales_(program, "scales", flags_.client),
        metrics_(program, "metrics", flags_.client),
        metrics_latency_(program.random.stream("metrics latency")),
        census_(program, surroundings.cluster.pods.store(), flags_, release_),
        calculator_(flags_.tolerance, release_),
        queue_(program.process, flags_.workers, [this](WorkloadId workload) { return work(workload); }) {
    for (const WorkloadId workload : surroundings.scaled) {
      Random random =
          program.random.stream("first sync").stream(program.environment().catalog.spec(workload).name);
      const Duration first =
          surroundings.settings.first_sync.value_or(random.draw({1us, flags_.sync_period}));
      queue_.add_after(workload, program.restarted.valid() ? flags_.sync_period : first);
    }
  }

 private:
  struct Memory {
    Normalizer normalizer;
    HpaSynced reported;
    RecordId record;
  };

  Time clock_of_sync(Time began) const { return std::max(began, program_.now() - kOrdinarySync); }

  // Nothing brings a sync forward.
  Task<> work(WorkloadId workload) {
    const Time began = program_.now();
    if (around_.cluster.workloads.hpa(workload)) {
      co_await sync(workload, began);
    } else {
      memories_.erase(workload);
    }
    queue_.add_after(workload, clock_of_sync(began) + flags_.sync_period + kDrift - program_.now());
  }

  // A spec stays where it is for the whole run, even when an update replaces it.
  Task<> sync(WorkloadId workload, Time began) {
    const HpaSpec& spec = *around_.cluster.workloads.hpa(workload);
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
      decide(synced, spec, proposal, clock_of_sync(began));
    }
    if (synced != memory.reported || synced.desired != current) {
      memory.reported = synced;
      memory.record = program_.emit(synced, {around_.metrics.cause(workload),
                                             synced.desired != current ? scale.object.cause : RecordId{}});
    }
    if (synced.desired == current) co_return;

    const api::Response written = co_await write_scale(workload, scale.object.version, synced.desired,
                                                       spec.min_replicas, memory.record);
    if (!written.ok()) co_return;
    memory.normalizer.scaled(spec, clock_of_sync(began), synced.desired - current);
    around_.last_scale[workload.index()] = clock_of_sync(began);
  }

  // The largest proposal wins. If a metric fails, the others may only keep or raise the count.
  Task<std::optional<Proposal>> recommend(WorkloadId workload, const HpaSpec* spec, int current,
                                          int status_replicas) {
    std::optional<Proposal> best;
    bool any_failed = false;
    for (const MetricSpec& metric : spec->metrics) {
      const api::Call call{
          Resource::kMetrics, Method::kList, {},
          workload,           kNever,        metrics_latency_.draw(around_.settings.metrics_latency)};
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

  std::optional<Proposal> propose(WorkloadId workload, const MetricSpec& metric, int current,
                                  int status_replicas) {
    const std::optional<Sample> sample = around_.metrics.read(workload, metric);
    if (!sample) return std::nullopt;
    if (metric.type == MetricType::kExternal || metric.type == MetricType::kObject) {
      return calculator_.from_value(metric, sample->ready, current, status_replicas,
                                    census_.serving(workload));
    }
    const bool cpu = metric.type == MetricType::kResource && metric.name == std::string_view("cpu");
    const int64_t request = utilization_request(program_.environment().catalog.spec(workload), metric);
    return calculator_.from_pods(metric, *sample, census_.group(workload, cpu, *sample), request, current);
  }

  void decide(HpaSynced& synced, const HpaSpec& spec, const std::optional<Proposal>& proposal, Time now) {
    synced.rule = HpaRule::kMetricsFailed;
    if (!proposal) return;
    const Desired recommendation{proposal->replicas,
                                 proposal->tolerated ? HpaRule::kTolerated : HpaRule::kMetrics};
    const Desired desired = memory_of(synced.workload)
                                .normalizer.normalize(spec, now, synced.current, recommendation,
                                                      around_.last_scale[synced.workload.index()]);
    synced.recommended = proposal->replicas;
    synced.desired = desired.replicas;
    synced.rule = desired.rule;
    synced.ratio = static_cast<int>(std::min(proposal->ratio * 100, 1e9));
    synced.counted = proposal->pods.counted();
    synced.unready = proposal->pods.unready;
    synced.missing = proposal->pods.missing;
  }

  Task<api::Reply<cluster::Scale>> read_scale(WorkloadId workload) {
    return scales_.request<cluster::Scale>(
        {Resource::kDeployments, Method::kGet, {}, workload},
        [&workloads = around_.cluster.workloads, workload](cluster::Scale& scale) {
          scale = workloads.scale(workload);
          return Status::kOk;
        });
  }

  Task<api::Response> write_scale(WorkloadId workload, uint32_t version, int replicas, int min_replicas,
                                  RecordId cause) {
    return scales_.command({Resource::kDeployments, Method::kUpdate, {}, workload},
                           [=, &workloads = around_.cluster.workloads] {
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
  const Surroundings around_;
  const Flags& flags_;
  const Release release_;
  api::Client scales_;
  api::Client metrics_;
  Random metrics_latency_;
  PodCensus census_;
  ReplicaCalculator calculator_;
  api::WorkQueue<WorkloadId> queue_;
  IdMap<WorkloadId, std::unique_ptr<Memory>> memories_;
};

}  // namespace

std::unique_ptr<api::Controller> start(api::Program& program, const Surroundings& surroundings) {
  return std::make_unique<HpaController>(program, surroundings);
}

}  // namespace scalerace::hpa
