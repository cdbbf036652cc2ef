#include "running/event_player.h"

#include <algorithm>
#include <numeric>

#include "sim/ensure.h"

namespace scalerace {
namespace {

// Copies whichever of the record's fields the action has.
record::EventBegan record_of(int index, const Event& event, Time until) {
  record::EventBegan began{.event = index, .kind = event.kind(), .until = until};
  std::visit(
      [&](const auto& what) {
        if constexpr (requires { what.group; }) began.group = what.group;
        if constexpr (requires { what.workload; }) began.workload = what.workload;
        if constexpr (requires { what.component; }) began.component = what.component;
        if constexpr (requires { what.client; }) began.component = what.client;
        if constexpr (requires { what.resource; }) began.resource = what.resource;
        if constexpr (requires { what.verb; }) began.verb = what.verb;
        if constexpr (requires { began.api_mode = what.mode; }) began.api_mode = what.mode;
        if constexpr (requires { began.cloud_mode = what.mode; }) began.cloud_mode = what.mode;
        if constexpr (requires { what.replicas; }) began.amount = what.replicas;
        if constexpr (requires { what.size; }) began.amount = what.size;
        if constexpr (requires { what.pods; }) began.amount = what.pods;
        if constexpr (requires { what.count; }) began.amount = std::optional<int>(what.count).value_or(0);
      },
      event.action);
  return began;
}

}  // namespace

// Each returns whether the event has had an effect already. A lasting fault says so when it strikes.
struct EventPlayer::Performer {
  World& world;
  RecordId cause;
  FaultHandle fault;

  Provider provider_of(GroupId group) const { return world.environment.catalog.spec(group).provider; }

  bool operator()(const action::Scale& what) const {
    world.cluster.workloads.set_replicas(what.workload, what.replicas, {Actor::kOperator, {cause}});
    return true;
  }
  bool operator()(const action::Update& what) const {
    world.cluster.workloads.update(what);
    return true;
  }
  bool operator()(const action::Resize& what) const {
    switch (provider_of(what.group)) {
      case Provider::kMcm: world.machines.resize(what.group, what.size, cause); break;
      case Provider::kAwsAsg:
        return world.aws.set_desired(what.group, what.size, {Actor::kOperator, {cause}});
    }
    return true;
  }
  bool operator()(const action::Rollout& what) const {
    if (!what.group.valid()) {
      world.cluster.workloads.roll_out(what, cause);
      return true;
    }
    switch (provider_of(what.group)) {
      case Provider::kMcm: world.machines.roll_out(what, cause); break;
      case Provider::kAwsAsg: throw InternalError("a rollout of an ASG is refused when it is read");
    }
    return true;
  }
  bool operator()(const action::LoseNode& what) const {
    const std::vector<MachineId> lost = world.cluster.cloud.lose(what.group, what.count, cause);
    switch (provider_of(what.group)) {
      case Provider::kMcm: break;  // it notices by itself
      case Provider::kAwsAsg: world.aws.instances_died(what.group, lost, cause); break;
    }
    return !lost.empty();
  }
  bool operator()(const action::Hang& what) const {
    std::optional<api::Supervisor>& supervisor = world.supervisor(what.component);
    if (supervisor) supervisor->hang();
    return supervisor.has_value();
  }
  bool operator()(const action::Restart& what) const {
    std::optional<api::Supervisor>& supervisor = world.supervisor(what.component);
    if (supervisor) supervisor->stop();
    return supervisor.has_value();
  }
  bool operator()(const action::ApiFault& what) const { return inject(world.server, what); }
  bool operator()(const action::StaleWatch& what) const { return inject(world.server, what); }
  bool operator()(const action::CloudFault& what) const { return inject(world.cluster.cloud, what); }
  bool operator()(const action::MetricsOutage& what) const { return inject(world.metrics, what); }
  bool operator()(const action::MetricsMissing& what) const { return inject(world.metrics, what); }

  bool inject(auto& model, const auto& what) const {
    model.inject(what, fault);
    return false;
  }
};

EventPlayer::EventPlayer(const std::vector<Event>& events, World& world)
    : events_(events), world_(world), by_time_(events.size()), touched_(events.size()) {
  std::iota(by_time_.begin(), by_time_.end(), 0);
  std::ranges::stable_sort(by_time_, {}, [&](int index) { return events[static_cast<size_t>(index)].at; });
  schedule_next();
}

void EventPlayer::schedule_next() {
  if (next_ == by_time_.size()) return;
  const auto time_of_next = [this] { return events_[static_cast<size_t>(by_time_[next_])].at; };
  world_.environment.queue.at(time_of_next(), [this, time_of_next] {
    while (next_ < by_time_.size() && time_of_next() <= world_.environment.now()) begin(by_time_[next_++]);
    schedule_next();
  });
}

void EventPlayer::begin(int index) {
  Environment& environment = world_.environment;
  const auto position = static_cast<size_t>(index);
  const Event& event = events_[position];
  std::optional<Duration> length = event.length;
  if (event.kind() == EventKind::kRestart && !length) length = kDefaultDowntime;
  const Time until = lasts(event.kind()) && length ? environment.now() + *length : kNever;
  const record::EventBegan described = record_of(index, event, until);
  const RecordId began = environment.trace.emit(Actor::kOperator, described);

  FaultHandle fault;
  if (lasts(event.kind())) {
    fault = std::make_shared<Fault>(Fault{
        began, until, false, [this, position] { touched_[position] = true; }, [this, began] { end(began); }});
    running_[began] = {{began, event.kind(), described.group, described.workload, described.component},
                       fault};
    environment.queue.at(until, [this, began] { end(began); });
  }
  if (std::visit(Performer{world_, began, fault}, event.action)) touched_[position] = true;
  if (event.every) environment.queue.after(*event.every, [this, index] { begin(index); });
}

void EventPlayer::end(RecordId began) {
  const auto entry = running_.extract(began);
  if (entry.empty()) return;
  const record::EventEnded& ended = entry.mapped().ended;
  entry.mapped().fault->over = true;
  world_.environment.trace.emit(Actor::kOperator, ended, {began});
  if (!ended.component || !world_.supervisor(*ended.component)) return;
  if (ended.kind == EventKind::kHang) world_.supervisor(*ended.component)->unhang();
  if (ended.kind == EventKind::kRestart) world_.supervisor(*ended.component)->start(began);
}

std::vector<int> EventPlayer::untouched() const {
  std::vector<int> indexes;
  for (size_t index = 0; index < events_.size(); ++index) {
    const EventKind kind = events_[index].kind();
    const bool can_miss = lasts(kind) || kind == EventKind::kLoseNode || kind == EventKind::kResize;
    if (can_miss && !touched_[index]) indexes.push_back(static_cast<int>(index));
  }
  return indexes;
}

}  // namespace scalerace
