#include "running/event_player.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace scalerace {
namespace {

std::optional<int> amount_in(const auto& what) {
  std::optional<int> amount;
  if constexpr (requires { what.replicas; }) amount = what.replicas;
  if constexpr (requires { what.size; }) amount = what.size;
  if constexpr (requires { what.pods; }) amount = what.pods;
  if constexpr (requires { what.count; }) amount = std::optional<int>(what.count).value_or(0);
  return amount;
}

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
        if constexpr (requires { what.only; }) began.only = what.only;
        if constexpr (requires { what.verb; }) began.verb = what.verb;
        if constexpr (requires { began.api_mode = what.mode; }) began.api_mode = what.mode;
        if constexpr (requires { began.cloud_mode = what.mode; }) began.cloud_mode = what.mode;
        if constexpr (requires { what.launches; }) began.launches = InternedFilter(what.launches);
        began.amount = amount_in(what).value_or(began.amount);
      },
      event.action);
  // To whatever follows launches, an outage is a shortage in its zone.
  if (const auto* outage = std::get_if<action::ZoneOutage>(&event.action)) {
    began.cloud_mode = CloudFaultMode::kOutOfCapacity;
    began.launches = InternedFilter(OfferingFilter{.zone = outage->zone});
  }
  return began;
}

}  // namespace

EventPlayer::EventPlayer(const std::vector<Event>& events, EventQueue& queue, Trace& trace,
                         EventTarget& target)
    : events_(events),
      queue_(queue),
      trace_(trace),
      target_(target),
      by_time_(events.size()),
      had_effect_(events.size()) {
  std::iota(by_time_.begin(), by_time_.end(), 0);
  std::ranges::stable_sort(by_time_, {}, [&](int index) { return events[static_cast<size_t>(index)].at; });
  if (std::ranges::any_of(events, &Event::is_tied)) trace.subscribe(*this);
  schedule_next();
}

// The write is still being made, so the events begin in a step of their own. That comes before any watch
// tells of the write.
void EventPlayer::on_record(const Record& record) {
  const auto& write = *record.as<record::TargetChanged>();
  const std::optional<TargetMove> move = target_move(write.from, write.to);
  if (!move || record.actor->role != Role::kNodeScaler) return;
  for (const int index : std::exchange(waiting_.at(static_cast<size_t>(*move)), {}))
    queue_.after(events_[static_cast<size_t>(index)].after, [this, index] { begin(index); });
}

void EventPlayer::schedule_next() {
  if (next_ == by_time_.size()) return;
  const auto time_of_next = [this] { return events_[static_cast<size_t>(by_time_[next_])].at; };
  queue_.at(time_of_next(), [this, time_of_next] {
    while (next_ < by_time_.size() && time_of_next() <= queue_.now()) come_due(by_time_[next_++]);
    schedule_next();
  });
}

void EventPlayer::come_due(int index) {
  const std::optional<TargetMove> when = events_[static_cast<size_t>(index)].when;
  if (!when) return begin(index);
  waiting_.at(static_cast<size_t>(*when)).push_back(index);
}

void EventPlayer::begin(int index) {
  const auto position = static_cast<size_t>(index);
  const Event& event = events_[position];
  std::optional<Duration> length = event.length;
  if (event.kind() == EventKind::kRestart && !length) length = kDefaultDowntime;
  if (const auto* interrupt = std::get_if<action::Interrupt>(&event.action)) length = interrupt->notice;
  const Time until = length ? queue_.now() + *length : kNever;
  const record::EventBegan described = record_of(index, event, until);
  const RecordId began = trace_.emit(actors::kOperator, described);

  FaultHandle fault;
  if (lasts(event.kind())) {
    fault =
        std::make_shared<Fault>(Fault{began, until, false, [this, position] { had_effect_[position] = true; },
                                      [this, began] { end(began); }});
    running_[began] = {{began, event.kind(), described.group, described.workload, described.component},
                       fault};
    queue_.at(until, [this, began] { end(began); });
  }
  if (target_.begin(event.action, began, fault)) had_effect_[position] = true;
  if (event.every) queue_.after(*event.every, [this, index] { begin(index); });
}

void EventPlayer::end(RecordId began) {
  const auto entry = running_.extract(began);
  if (entry.empty()) return;
  const record::EventEnded& ended = entry.mapped().ended;
  entry.mapped().fault->over = true;
  trace_.emit(actors::kOperator, ended, {began});
  target_.end(ended);
}

std::vector<int> EventPlayer::ineffective_events() const {
  std::vector<int> indexes;
  for (size_t index = 0; index < events_.size(); ++index) {
    const EventKind kind = events_[index].kind();
    const bool can_miss = !is_any(kind, EventKind::kScale, EventKind::kUpdate);
    if (can_miss && !had_effect_[index]) indexes.push_back(static_cast<int>(index));
  }
  return indexes;
}

}  // namespace scalerace
