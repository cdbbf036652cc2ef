#include "checks/distance.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <string_view>
#include <utility>

namespace scalerace {
namespace {

// A step's value holds from `begin` to `end`.
struct Stretch {
  Time begin{};
  Time end{};
  int64_t value = 0;
};

// Those that begin by `horizon`, cut there, with their values times `sign`; the greatest first.
std::vector<Stretch> stretches_of(const StepSeries& series, Time horizon, int sign) {
  std::vector<Stretch> stretches;
  for (size_t index = 0; index < series.size(); ++index) {
    const Time begin = index == 0 ? Time{} : std::max(series[index].at, Time{});
    const Time next = index + 1 < series.size() ? series[index + 1].at : kNever;
    if (begin < next && begin <= horizon) {
      stretches.push_back({begin, std::min(next, horizon), series[index].value * sign});
    }
  }
  std::ranges::sort(stretches, std::greater{}, &Stretch::value);
  return stretches;
}

// The stretches of time in which a series is at or above some level, as that level falls.
class Cover {
 public:
  void add(const Stretch& stretch) { spans_.emplace(stretch.begin, stretch.end); }

  // How far the farthest time of `stretch` is from the cover.
  Duration farthest(const Stretch& stretch) const {
    Duration worst{};
    // Each turn is one gap, from `left` to `right`.
    for (auto next = spans_.upper_bound({stretch.begin, kNever});; ++next) {
      const Time left = next == spans_.begin() ? -kNever : std::prev(next)->second;
      const Time right = next == spans_.end() ? kNever : next->first;
      const Time middle = std::clamp(left + (right - left) / 2, stretch.begin, stretch.end);
      worst = std::max(worst, std::min(middle - left, right - middle));
      if (right >= stretch.end) return worst;
    }
  }

 private:
  std::set<std::pair<Time, Time>> spans_;
};

// The shift within which `other` reaches each value of `one`: from above, or with a sign of -1 from below.
Duration shift_to_reach(const StepSeries& one, const StepSeries& other, Time horizon, int sign) {
  const std::vector<Stretch> offers = stretches_of(other, kNever, sign);
  auto offer = offers.begin();
  Cover cover;
  Duration shift{};
  for (const Stretch& need : stretches_of(one, horizon, sign)) {
    for (; offer != offers.end() && offer->value >= need.value; ++offer) cover.add(*offer);
    if (offer == offers.begin()) return kNever;
    shift = std::max(shift, cover.farthest(need));
  }
  return shift;
}

}  // namespace

std::optional<Duration> distance_between(const StepSeries& one, const StepSeries& other, Time horizon) {
  Duration shift{};
  for (const int sign : {1, -1}) {
    shift = std::max(
        {shift, shift_to_reach(one, other, horizon, sign), shift_to_reach(other, one, horizon, sign)});
  }
  return shift < kNever ? std::optional(shift) : std::nullopt;
}

std::vector<Distance> distances_from(const Observed& observed, const std::vector<NamedSeries>& simulated,
                                     Duration duration) {
  const Time horizon = std::max(observed.end(duration) - observed.tolerance, Time{});
  std::map<std::string_view, const StepSeries*> by_name;
  for (const NamedSeries& series : simulated) by_name.emplace(series.name, &series.steps);
  std::vector<Distance> distances;
  for (const NamedSeries& real : observed.series) {
    const auto ours = by_name.find(real.name);
    distances.push_back({real.name, ours == by_name.end()
                                        ? std::nullopt
                                        : distance_between(*ours->second, real.steps, horizon)});
  }
  return distances;
}

}  // namespace scalerace
