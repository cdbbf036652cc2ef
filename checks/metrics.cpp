#include <algorithm>
#include <map>

#include "checks/meters.h"
#include "models/objects/containers.h"
#include "models/objects/prices.h"

namespace scalerace {
namespace {

// The time of the first step after `time`.
Time next_step(const StepSeries& series, Time time) {
  const auto next = std::ranges::upper_bound(series, time, {}, &Step::at);
  return next == series.end() ? kNever : next->at;
}

double integral_seconds(const StepSeries& series, Time end) {
  double total = 0;
  for (size_t index = 0; index < series.size(); ++index) {
    const Time until = index + 1 < series.size() ? series[index + 1].at : end;
    total += static_cast<double>(series[index].value) * to_seconds(until - series[index].at);
  }
  return total;
}

// A load of cpu or memory against what one Ready pod can take.
struct Strain {
  const ResourceLoad* load;
  int64_t capacity;

  bool too_much(Time time, int64_t ready_pods) const {
    if (load->per_pod) return ready_pods > 0 && load->per_pod->milli > capacity;
    const int64_t pods_needed = (value_at(load->total, time) + capacity - 1) / capacity;
    return pods_needed > ready_pods;
  }
};

std::vector<Strain> strains_of(const WorkloadSpec& workload) {
  std::vector<Strain> strains;
  const auto add = [&](const ResourceLoad& load, int64_t request, int64_t limit) {
    const int64_t capacity = load.capacity.value_or(Quantity{limit > 0 ? limit : request}).milli;
    if (capacity > 0 && load.is_given()) strains.push_back({&load, capacity});
  };
  const Container pod{workload.requests, workload.limits};
  for (const char* resource : {"cpu", "memory"}) {
    add(workload.load.of(resource), running_request(workload, resource), amount_of(pod.limits, resource));
    for (const auto& [name, usage] : workload.load.containers) {
      const auto listed = workload.containers.find(name);
      const Container& container = listed == workload.containers.end() ? pod : listed->second;
      add(usage.of(resource), amount_of(container.requests, resource), amount_of(container.limits, resource));
    }
  }
  return strains;
}

Duration overload(const WorkloadSpec& workload, const StepSeries& ready_pods, Time end) {
  const std::vector<Strain> strains = strains_of(workload);
  Duration total{};
  if (strains.empty()) return total;
  for (Time time{}; time < end;) {
    const int64_t ready = value_at(ready_pods, time);
    Time until = std::min(end, next_step(ready_pods, time));
    bool overloaded = false;
    for (const Strain& strain : strains) {
      until = std::min(until, next_step(strain.load->total, time));
      overloaded = overloaded || strain.too_much(time, ready);
    }
    if (overloaded) total += until - time;
    time = until;
  }
  return total;
}

struct Instances {
  int running = 0;
  Time since{};
  double seconds = 0;

  void add(int count, Time now) {
    seconds += running * to_seconds(now - since);
    since = now;
    running += count;
  }
};

class MetricsMeter : public Handling<Meter, record::PodChanged, record::MachineChanged,
                                     record::MachineDeleting, record::Request, record::CloudCalled> {
 public:
  MetricsMeter(const CheckContext& in, const SeriesRecorder& series)
      : catalog_(&in.catalog), state_(&in.state), series_(&series), instances_(in.catalog.shapes()) {}

  void finish(Time end, Judgement& judgement) override {
    Metrics& metrics = judgement.metrics;
    const std::vector<double> prices = hourly_prices(*catalog_);
    double node_hours = 0;
    for (size_t index = 0; index < instances_.size(); ++index) {
      instances_[index].add(0, end);
      const double hours = instances_[index].seconds / 3600;
      node_hours += hours;
      judgement.bill += hours * prices[index];
    }
    if (has_prices(catalog_->groups())) metrics[Metric::kCost] = judgement.bill;
    double pending = 0;
    Duration overloaded{};
    for (size_t index = 0; index < series_->workloads().size(); ++index) {
      pending += integral_seconds(series_->workloads()[index].pending_pods, end);
      overloaded += overload(catalog_->workloads()[index], series_->workloads()[index].ready_pods, end);
    }
    state_->for_each_pod([&](const PodState& pod) {
      if (pod.pending) count_wait(end - std::max(pod.created, Time{}));
    });
    metrics[Metric::kNodeHours] = node_hours;
    metrics[Metric::kPendingPodSeconds] = pending;
    metrics[Metric::kPendingP99] = to_seconds(wait_p99());
    metrics[Metric::kEvictions] = evictions_;
    metrics[Metric::kOverloadSeconds] = to_seconds(overloaded);
    metrics[Metric::kPodsCreated] = pods_created_;
    metrics[Metric::kMachinesCreated] = machines_created_;
    metrics[Metric::kMachinesDeleted] = machines_deleted_;
    metrics[Metric::kApiRequests] = requests_;
    judgement.machine_requests = machine_requests_;
  }

 private:
  void on(const Record& record, const record::PodChanged& pod) override {
    if (pod.change == PodChange::kTerminating && pod.why == PodEnding::kEvicted) ++evictions_;
    if (pod.change == PodChange::kCreated) {
      if (pod.created < 0s) return;
      ++pods_created_;
      if (pod.bound) count_wait(0s);
    } else if (pod.change == PodChange::kBound || pod.change == PodChange::kTerminating) {
      if (state_->find(pod.pod)->stopped_waiting == record.id)
        count_wait(record.at - std::max(pod.created, Time{}));
    }
  }

  void on(const Record& record, const record::MachineChanged& machine) override {
    using enum MachineChange;
    if (!machine.group.valid()) return;
    const ShapeId shape = machine.shape.valid() ? machine.shape : Catalog::template_shape(machine.group);
    Instances& instances = instances_[shape.index()];
    if (machine.change == kSettled || machine.change == kLaunched) instances.add(+1, record.at);
    if (machine.change == kTerminated) instances.add(-1, record.at);
    if (machine.change == kCreated) ++machines_created_;
  }

  void on(const Record& /*record*/, const record::MachineDeleting& /*deletion*/) override {
    ++machines_deleted_;
  }

  // Renewals of a lease are simulated only while they could fail, so they would make the count uneven.
  void on(const Record& record, const record::Request& request) override {
    if (request.sent == kNever || request.resource == Resource::kLeases) return;
    ++requests_;
    if (record.actor->component == Component::kMachineController ||
        (record.actor->role == Role::kProvider && request.resource == Resource::kNodes))
      ++machine_requests_;
  }
  void on(const Record& /*record*/, const record::CloudCalled& /*call*/) override { ++requests_; }

  // To the millisecond, and from ten seconds on to four digits.
  void count_wait(Duration wait) {
    Duration unit = 1ms;
    while (wait >= unit * 10'000) unit *= 10;
    ++waits_[(wait + unit / 2) / unit * unit];
  }

  // By the nearest rank.
  Duration wait_p99() const {
    int64_t pods = 0;
    for (const auto& [wait, count] : waits_) pods += count;
    int64_t rank = (pods * 99 + 99) / 100;
    for (const auto& [wait, count] : waits_) {
      rank -= count;
      if (rank <= 0) return wait;
    }
    return 0s;
  }

  const Catalog* catalog_;
  const ClusterState* state_;
  const SeriesRecorder* series_;
  std::vector<Instances> instances_;   // by shape
  std::map<Duration, int64_t> waits_;  // how many pods waited so long, rounded so that this stays small
  int64_t pods_created_ = 0;
  int64_t evictions_ = 0;
  int64_t machines_created_ = 0;
  int64_t machines_deleted_ = 0;
  int64_t requests_ = 0;
  int64_t machine_requests_ = 0;
};

}  // namespace

std::unique_ptr<Meter> meter_metrics(const CheckContext& context, const SeriesRecorder& series) {
  return std::make_unique<MetricsMeter>(context, series);
}

}  // namespace scalerace
