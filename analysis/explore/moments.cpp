#include "analysis/explore/moments.h"

#include <algorithm>

#include "checks/narration.h"
#include "checks/subjects.h"

namespace scalerace::explore {
namespace {

constexpr int kTimerSort = -1;

// What tells two records of one kind apart.
template <class T>
int variety_of(const T& what) {
  if constexpr (requires { what.change; }) return static_cast<int>(what.change);
  if constexpr (requires { what.reason; }) return static_cast<int>(what.reason);
  if constexpr (requires { what.outcome; }) return static_cast<int>(what.outcome);
  if constexpr (requires { what.method; })
    return static_cast<int>(what.resource) * static_cast<int>(kEnumSize<Method>) +
           static_cast<int>(what.method);
  if constexpr (requires { what.to < what.from; }) return what.to < what.from ? 1 : 0;
  return 0;
}

template <class T>
Time timer_of(const T& what) {
  if constexpr (requires { what.until; }) return what.until;
  if constexpr (requires { what.backoff_until; }) return what.backoff_until;
  return kNever;
}

// What a timeline would show is aimed at more often, and most of all where a controller did it.
uint64_t odds_of(const Record& record, const Moment& moment) {
  if (weight_of(record) != Weight::kKeyStep) return 1;
  return moment.actor ? 12 : 3;
}

}  // namespace

Kinds Moments::kinds() const {
  using namespace record;
  // These only repeat, or tell what a controller saw.
  return ~kinds_of<LoopStarted, LoopEnded, PendingSeen, GroupSeen, KeyQueued, HpaSynced, PodChanged>();
}

void Moments::on_record(const Record& record) {
  Moment moment{.at = record.at, .group = group_of(record)};
  if (static_cast<size_t>(record.actor) < kEnumSize<Component>)
    moment.actor = static_cast<Component>(record.actor);
  if (const auto* request = record.as<record::Request>()) {
    moment.at = request->sent;
    moment.resource = request->resource;
    if (request->method == Method::kGet || request->method == Method::kList) moment.verb = Verb::kRead;
  }
  const auto [variety, timer] =
      std::visit([](const auto& what) { return std::pair(variety_of(what), timer_of(what)); }, record.what);
  keep({record.what.index(), record.actor, variety}, moment, odds_of(record, moment));
  if (timer <= record.at) return;
  moment.at = timer;
  keep({record.what.index(), record.actor, kTimerSort}, moment, 1);
}

void Moments::keep(const Sort& sort, const Moment& moment, uint64_t weight) {
  // The records of time 0 only describe the cluster.
  if (moment.at <= 0s || moment.at >= end_) return;
  Sample& sample = samples_[sort];
  sample.weight = std::max(sample.weight, weight);
  const uint64_t place = sample.seen < sample.kept.size() ? sample.seen : random_.below(sample.seen + 1);
  if (place < sample.kept.size()) sample.kept.at(place) = moment;
  ++sample.seen;
}

std::optional<Moment> Moments::draw(Random& random) const {
  uint64_t total = 0;
  for (const auto& [sort, sample] : samples_) total += sample.weight;
  uint64_t left = random.below(total);
  for (const auto& [sort, sample] : samples_) {
    if (left < sample.weight)
      return sample.kept.at(random.below(std::min<uint64_t>(sample.seen, sample.kept.size())));
    left -= sample.weight;
  }
  return std::nullopt;
}

}  // namespace scalerace::explore
