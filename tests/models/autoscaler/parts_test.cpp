#include <doctest/doctest.h>

#include "models/autoscaler/backoff.h"
#include "models/autoscaler/balancing.h"
#include "models/autoscaler/result_cache.h"
#include "models/autoscaler/waiting_pods.h"

namespace scalerace::autoscaler {
namespace {

TEST_CASE("waiting pods are counted by age") {
  WaitingPods pods;
  for (const Time created : {5s, 5s, 9s, 1s, 7s}) pods.count(created, +1);
  pods.count(7s, -1);
  CHECK(pods.size() == 4);
  CHECK(pods.created_before(5s) == 1);
  CHECK(pods.created_before(8s) == 3);
  CHECK(pods.creation_after(2) == 5s);
  CHECK(pods.creation_after(3) == 9s);
}

TEST_CASE("back-off doubles only once it has run out, up to its limit, and is forgotten") {
  const Flags flags;
  Backoff backoff;
  const auto length_from = [&](Time now) {
    backoff.start(now, flags);
    return backoff.until() - now;
  };
  CHECK(length_from(0s) == 5min);
  CHECK(length_from(1min) == 5min);
  CHECK(length_from(10min) == 10min);
  CHECK(length_from(30min) == 20min);
  CHECK(length_from(1h) == 30min);
  CHECK(length_from(5h) == 5min);
}

TEST_CASE("balancing fills the smallest group that has room, and a tie goes to the one that was smaller") {
  std::vector<ScaleUpInfo> scale_ups{{{0}, 4, 4, 10}, {{1}, 1, 1, 2}, {{2}, 2, 2, 10}};
  balance_scale_up(scale_ups, 4);
  std::ranges::sort(scale_ups, {}, &ScaleUpInfo::group);
  CHECK(scale_ups[0].to == 4);
  CHECK(scale_ups[1].to == 2);
  CHECK(scale_ups[2].to == 5);
}

TEST_CASE("the release table follows backports") {
  const auto delay_works = [](int minor, int patch) {
    return release_of({1, minor, patch}).drain_starts_cooldown;
  };
  CHECK_FALSE(delay_works(18, 2));
  CHECK(delay_works(18, 3));
  CHECK_FALSE(delay_works(19, 0));
  CHECK(delay_works(99, 0));
  CHECK(release_of({1, 29, 3}).skips_statusless_instances);
  CHECK_FALSE(release_of({1, 28, 6}).skips_statusless_instances);
}

TEST_CASE("a result is reused until an input changes or a timer runs out") {
  ResultCache<int> cache(false);
  CHECK_FALSE(cache.reuse(1, 0s));
  cache.expire_at(10s);
  CHECK(cache.reuse(1, 9s));
  CHECK_FALSE(cache.reuse(1, 10s));
  CHECK_FALSE(cache.reuse(2, 11s));
  CHECK(cache.reuse(2, 1h));
  cache.invalidate();
  CHECK_FALSE(cache.reuse(2, 1h));

  ResultCache<int> disabled(true);
  CHECK_FALSE(disabled.reuse(1, 0s));
  CHECK_FALSE(disabled.reuse(1, 0s));
}

}  // namespace
}  // namespace scalerace::autoscaler
