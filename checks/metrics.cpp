#include "checks/metrics.h"

#include <algorithm>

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
class Strain {
 public:
  Strain(const ResourceLoad& load, int64_t request, int64_t limit)
      : load_(&load), capacity_(load.capacity.value_or(Quantity{limit > 0 ? limit : request}).milli) {}

  bool possible() const { return capacity_ > 0 && load_->is_given(); }
  Time next_change(Time time) const { return next_step(load_->total, time); }

  bool too_much(Time time, int64_t ready_pods) const {
    if (load_->per_pod) return ready_pods > 0 && load_->per_pod->milli > capacity_;
    const int64_t pods_needed = (value_at(load_->total, time) + capacity_ - 1) / capacity_;
    return pods_needed > ready_pods;
  }

 private:
  const ResourceLoad* load_;
  int64_t capacity_ = 0;
};

std::vector<Strain> strains_of(const WorkloadSpec& workload) {
  std::vector<Strain> strains;
  const Container pod{workload.requests, workload.limits};
  for (const char* resource : {"cpu", "memory"}) {
    strains.emplace_back(workload.load.of(resource), running_request(workload, resource),
                         amount_of(pod.limits, resource));
    for (const auto& [name, usage] : workload.load.containers) {
      const auto listed = workload.containers.find(name);
      const Container& container = listed == workload.containers.end() ? pod : listed->second;
      strains.emplace_back(usage.of(resource), amount_of(container.requests, resource),
                           amount_of(container.limits, resource));
    }
  }
  std::erase_if(strains, [](const Strain& strain) { return !strain.possible(); });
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
      until = std::min(until, strain.next_change(time));
      overloaded = overloaded || strain.too_much(time, ready);
    }
    if (overloaded) total += until - time;
    time = until;
  }
  return total;
}

}  // namespace

void Meter::Instances::add(int count, Time now) {
  seconds += running * to_seconds(now - since);
  since = now;
  running += count;
}

Meter::Meter(const Catalog& catalog, const ClusterState& state)
    : catalog_(&catalog), state_(&state), instances_(catalog.groups().size()) {}

Kinds Meter::kinds() const {
  return kinds_of<record::PodChanged, record::MachineChanged, record::MachineDeleting>();
}

void Meter::on_record(const Record& record) {
  if (const auto* pod = record.as<record::PodChanged>()) return on_pod(record, *pod);
  if (const auto* machine = record.as<record::MachineChanged>()) return on_machine(record, *machine);
  ++machines_deleted_;
}

void Meter::on_pod(const Record& record, const record::PodChanged& pod) {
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

void Meter::on_machine(const Record& record, const record::MachineChanged& machine) {
  using enum MachineChange;
  if (!machine.group.valid()) return;
  Instances& instances = instances_[machine.group.index()];
  if (machine.change == kSettled || machine.change == kLaunched) instances.add(+1, record.at);
  if (machine.change == kTerminated) instances.add(-1, record.at);
  if (machine.change == kCreated) ++machines_created_;
}

// To the millisecond, and from ten seconds on to four digits.
void Meter::count_wait(Duration wait) {
  Duration unit = 1ms;
  while (wait >= unit * 10'000) unit *= 10;
  ++waits_[(wait + unit / 2) / unit * unit];
}

// By the nearest rank.
Duration Meter::wait_p99() const {
  int64_t pods = 0;
  for (const auto& [wait, count] : waits_) pods += count;
  int64_t rank = (pods * 99 + 99) / 100;
  for (const auto& [wait, count] : waits_) {
    rank -= count;
    if (rank <= 0) return wait;
  }
  return 0s;
}

void Meter::finish(const SeriesRecorder& series, Time end, Judgement& judgement) {
  Metrics& metrics = judgement.metrics;
  const std::vector<double> prices = hourly_prices(catalog_->groups());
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
  for (size_t index = 0; index < series.workloads().size(); ++index) {
    pending += integral_seconds(series.workloads()[index].pending_pods, end);
    overloaded += overload(catalog_->workloads()[index], series.workloads()[index].ready_pods, end);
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
}

}  // namespace scalerace
