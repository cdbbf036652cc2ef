#include <doctest/doctest.h>

#include <optional>

#include "checks/distance.h"
#include "sim/random.h"

namespace scalerace::testing {
namespace {

TEST_CASE("the distance is the shift between like changes") {
  const StepSeries real{{0s, 6}, {50s, 3}};
  CHECK(distance_between(real, real, 100s) == 0s);
  CHECK(distance_between(real, {{0s, 6}, {57s, 3}}, 100s) == 7s);
  CHECK(distance_between(real, {{0s, 6}, {48s, 5}, {49s, 4}, {51s, 3}}, 100s) == 2s);
  CHECK(!distance_between(real, {{0s, 6}, {50s, 3}, {60s, 0}}, 100s));
  // Past the horizon a change is not held against either, but may answer one before it.
  CHECK(distance_between(real, {{0s, 6}, {50s, 3}, {101s, 0}}, 100s) == 0s);
  CHECK(distance_between(real, {{0s, 6}, {70s, 3}}, 60s) == 20s);
}

// The definition, at every quarter of a second.
bool stays_within(const StepSeries& one, const StepSeries& other, Duration shift, Time horizon) {
  for (Time time{}; time <= horizon; time += 250ms) {
    bool below = false;
    bool above = false;
    for (Time near = time - shift; near <= time + shift; near += 250ms) {
      below = below || value_at(other, near) <= value_at(one, time);
      above = above || value_at(other, near) >= value_at(one, time);
    }
    if (!below || !above) return false;
  }
  return true;
}

TEST_CASE("the distance agrees with its definition on random series") {
  Random random(1);
  const auto random_series = [&] {
    StepSeries series;
    for (Time time{}; time < 20s; time += 1s * (1 + random.below(4))) {
      series.push_back({time, static_cast<int64_t>(random.below(3))});
    }
    return series;
  };
  int finite = 0;
  for (int round = 0; round < 60; ++round) {
    const StepSeries one = random_series();
    const StepSeries other = random_series();
    const auto holds = [&](Duration shift) {
      return stays_within(one, other, shift, 15s) && stays_within(other, one, shift, 15s);
    };
    const std::optional<Duration> distance = distance_between(one, other, 15s);
    CHECK(holds(distance.value_or(20s) + 250ms) == distance.has_value());
    if (distance > 0s) CHECK(!holds(*distance - 500ms));
    finite += distance.has_value() ? 1 : 0;
  }
  CHECK(finite > 20);
}

}  // namespace
}  // namespace scalerace::testing
