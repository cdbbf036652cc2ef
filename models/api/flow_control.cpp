#include "models/api/flow_control.h"

#include <algorithm>
#include <bit>

namespace scalerace::api {
namespace {

// Upstream: the suggested configuration in apis/flowcontrol/bootstrap.
struct LevelConfiguration {
  int64_t shares;
  int64_t lendable_percent;
  size_t queues;
  size_t hand_size;
};
constexpr std::array<LevelConfiguration, kEnumSize<PriorityLevel>> kLevels{{{10, 0, 16, 4},
                                                                            {40, 50, 128, 6},
                                                                            {100, 90, 128, 6},
                                                                            {30, 33, 64, 6},
                                                                            {40, 25, 64, 6},
                                                                            {20, 50, 128, 6}}};
constexpr int64_t kAllShares = 245;  // with the 5 of catch-all
constexpr int64_t kQueueLength = 50;
constexpr Duration kLongestWait = 15s;
constexpr int64_t kOneSeat = 1000;

const LevelConfiguration& configuration_of(PriorityLevel level) {
  return kLevels.at(static_cast<size_t>(level));
}

// The length times a fraction, but at most kNever.
Duration scaled(Duration length, int64_t numerator, int64_t denominator) {
  const __int128_t product = static_cast<__int128_t>(length.count()) * numerator / denominator;
  return Duration(static_cast<int64_t>(std::clamp<__int128_t>(product, -kNever.count(), kNever.count())));
}

const BackgroundLoad* load_of(const Settings& settings, PriorityLevel level) {
  const auto found = std::ranges::find(settings.load, level, &BackgroundLoad::level);
  return found == settings.load.end() ? nullptr : &*found;
}

int64_t demand_of(const Settings& settings, PriorityLevel level, Time time) {
  const BackgroundLoad* load = load_of(settings, level);
  return load == nullptr
             ? 0
             : value_at(load->requests_per_second, time) * load->seat_time / (Duration(1s) / kOneSeat);
}

int64_t nominal_seats(const Settings& settings, PriorityLevel level) {
  const int64_t all = int64_t{settings.max_requests_inflight} + settings.max_mutating_requests_inflight;
  return std::max<int64_t>(1, (all * configuration_of(level).shares + kAllShares - 1) / kAllShares);
}

// Upstream: configController.updateBorrowingLocked, once it has settled. The levels that need more than their
// nominal seats share what the others can lend.
int64_t seats_of(const Settings& settings, PriorityLevel level, Time time) {
  int64_t lent = 0;
  int64_t borrowers = 1;
  for (const PriorityLevel other : all_of<PriorityLevel>()) {
    if (other == level) continue;
    const int64_t nominal = nominal_seats(settings, other);
    const int64_t lendable = (nominal * configuration_of(other).lendable_percent + 50) / 100;
    const int64_t unused = nominal * kOneSeat - demand_of(settings, other, time);
    lent += std::clamp<int64_t>(unused / kOneSeat, 0, lendable);
    if (unused < 0) ++borrowers;
  }
  return (nominal_seats(settings, level) + lent / borrowers) * kOneSeat;
}

// Upstream: droppedRequestsStats.updateRetryAfterIfNeededLocked. While requests are dropped, Retry-After
// doubles each time that it has passed.
Duration retry_after(Duration dropping_for) {
  const auto seconds = static_cast<uint64_t>(std::clamp<int64_t>(dropping_for / 1s + 1, 1, 32));
  return static_cast<int64_t>(std::bit_floor(seconds)) * 1s;
}

}  // namespace

// Gardener's programs reach MCM's objects, and MCM its leases, with service accounts outside kube-system.
PriorityLevel priority_level_of(Actor client, Resource resource) {
  using enum Resource;
  if (resource == kLeases && client->role != Role::kProvider) return PriorityLevel::kLeaderElection;
  return is_any(resource, kLeases, kMachineDeployments, kMachineSets, kMachines, kSecrets)
             ? PriorityLevel::kWorkloadLow
             : PriorityLevel::kWorkloadHigh;
}

LevelQueues::LevelQueues(const Settings& settings, PriorityLevel level, Random random)
    : level_(level), random_(random.stream(name_of(level))) {
  if (const BackgroundLoad* load = load_of(settings, level)) {
    background_seat_time_ = load->seat_time;
    const size_t queues = configuration_of(level).queues;
    for (int client = 0; client < load->clients && background_queues_.count() < queues; ++client)
      background_queues_ |= deal_hand(random_.stream(static_cast<uint64_t>(client)));
    busy_queues_ = static_cast<int64_t>(background_queues_.count());
  }
  std::vector<Time> changes{0s};
  for (const BackgroundLoad& load : settings.load) {
    for (const Step& step : load.requests_per_second) changes.push_back(std::max<Time>(step.at, 0s));
  }
  std::ranges::sort(changes);
  for (const Time time : changes) add_phase(settings, time);
}

// Upstream: shufflesharding.Dealer. A client may use a few queues, which a hash of its name picks.
LevelQueues::QueueSet LevelQueues::deal_hand(Random random) const {
  const LevelConfiguration& configuration = configuration_of(level_);
  QueueSet hand;
  while (hand.count() < configuration.hand_size) hand.set(random.below(configuration.queues));
  return hand;
}

void LevelQueues::add_phase(const Settings& settings, Time from) {
  Phase phase{from, seats_of(settings, level_, from), demand_of(settings, level_, from)};
  phase.most = std::min(kLongestWait, round_length(phase) * kQueueLength);
  const Phase before = phases_.empty() ? phase : phases_.back();
  phase.backlog = std::min(phase.most, before.backlog_at(from));
  if (phase.demand > phase.seats) {
    phase.full_at = before.full_at <= from
                        ? before.full_at
                        : from + scaled(phase.most - phase.backlog, phase.seats, phase.demand - phase.seats);
  }
  phases_.push_back(phase);
}

Duration LevelQueues::Phase::backlog_at(Time time) const {
  return std::clamp(backlog + scaled(time - from, demand - seats, seats), Duration{}, most);
}

// How long fair queuing takes to serve one request of each background queue.
Duration LevelQueues::round_length(const Phase& phase) const {
  return scaled(background_seat_time_, busy_queues_ * kOneSeat, phase.seats);
}

std::vector<LevelQueues::Phase>::const_iterator LevelQueues::phase_at(Time time) const {
  return std::prev(std::ranges::upper_bound(phases_, time, {}, &Phase::from));
}

Time LevelQueues::next_overload(Time now) const {
  const auto current = phase_at(now);
  if (current->backlog_at(now) > 0s) return now;
  const auto found =
      std::find_if(current, phases_.end(), [](const Phase& phase) { return phase.demand > phase.seats; });
  return found == phases_.end() ? kNever : std::max(now, found->from);
}

// Upstream: queueSet.StartRequest. A request joins the shortest queue of its client's hand.
Admission LevelQueues::admit(Actor client, Time now, Duration seat_time, Duration wait_limit) {
  const Phase& phase = *phase_at(now);
  const Duration backlog = busy_queues_ > 0 ? phase.backlog_at(now) : 0s;
  if (backlog == 0s) return take_seat(phase, now, seat_time, wait_limit);
  const bool has_own_queue = (deal_hand(random_.stream(client->name)) & ~background_queues_).any();
  const Admission admission = has_own_queue
                                  ? Admission{random_.draw({0s, std::min(backlog, round_length(phase))})}
                                  : join_backlog(phase, now);
  if (admission.wait <= wait_limit) return admission;
  return {wait_limit, retry_after(now - phase.full_at)};
}

// Once the queues are full, as many requests get in as there are seats for. The others find no room, or wait
// until the limit.
Admission LevelQueues::join_backlog(const Phase& phase, Time now) {
  if (now < phase.full_at || random_.between(1, phase.demand) <= phase.seats) return {phase.backlog_at(now)};
  return {phase.most < kLongestWait ? 0s : kLongestWait, retry_after(now - phase.full_at)};
}

// The controllers share the seats that the background load leaves, and at least those of one queue.
Admission LevelQueues::take_seat(const Phase& phase, Time now, Duration seat_time, Duration wait_limit) {
  while (!taken_.empty() && taken_.top() <= now) taken_.pop();
  const int64_t seats =
      std::max({phase.seats - phase.demand, phase.seats / (busy_queues_ + 1), kOneSeat}) / kOneSeat;
  Duration wait{};
  if (std::ssize(taken_) >= seats) {
    wait = taken_.top() - now;
    const auto room = static_cast<int64_t>(configuration_of(level_).hand_size) * kQueueLength;
    if (wait > scaled(seat_time, room, seats)) return {0s, 1s};
    if (wait > wait_limit) return {wait_limit, 1s};
    taken_.pop();
  }
  taken_.push(now + wait + seat_time);
  return {wait};
}

}  // namespace scalerace::api
