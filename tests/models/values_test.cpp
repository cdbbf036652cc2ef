#include <doctest/doctest.h>

#include "models/api/token_bucket.h"
#include "models/cluster/rolling_update.h"
#include "models/objects/id_map.h"
#include "models/objects/id_set.h"
#include "models/objects/quantity.h"
#include "models/objects/resources.h"

namespace scalerace {
namespace {

TEST_CASE("quantities are exact, and round up to a thousandth") {
  CHECK(parse_quantity("1.1")->milli == 1100);
  CHECK(parse_quantity("1.5Gi") == Quantity::whole(1536 * int64_t{1 << 20}));
  CHECK(parse_quantity("12e6") == parse_quantity("12M"));
  CHECK(parse_quantity("100u")->milli == 1);
  for (const char* wrong : {"", "Gi", "-1", "1GB", "1.2.3", "9Ei", "1e99"})
    CHECK_FALSE(parse_quantity(wrong));
  CHECK(to_string(*parse_quantity("7168Mi")) == "7Gi");
}

TEST_CASE("an IdMap visits in order of id, and forgets what is erased") {
  IdMap<PodId, int> map;
  for (const int id : {700, 3, 64, 65}) map[PodId{id}] = id;
  map.erase(PodId{3});
  map.erase(PodId{64});
  std::vector<int> seen;
  map.for_each([&](int value) { seen.push_back(value); });
  CHECK(seen == std::vector{65, 700});
  CHECK(map.find(PodId{}) == nullptr);
  CHECK(map[PodId{64}] == 0);
}

TEST_CASE("an IdMap's memory follows what is alive, even if each id goes before the next comes") {
  IdMap<PodId, int> map;
  map[PodId{0}] = 5;
  for (int id = 1; id < 1000; ++id) {
    map[PodId{id}] = id;
    map.erase(PodId{id});
  }
  CHECK(map.pages() == 1);
  CHECK(map.at(PodId{0}) == 5);
}

TEST_CASE("an IdSet keeps its ids in order, and tells those that another lacks") {
  IdSet<PodId> ids;
  IdSet<PodId> others;
  for (const int id : {9, 2, 5, 2}) ids.insert({id});
  for (const int id : {5, 7}) others.insert({id});
  CHECK(ids.size() == 3);
  CHECK(ids.without(others) == std::vector<PodId>{{2}, {9}});
}

TEST_CASE("a node holds a request unless it lacks a kind that is asked for") {
  const Resources overcommitted{{2, -1, 1}};
  CHECK(overcommitted.holds({{2, 0, 1}}));
  CHECK_FALSE(overcommitted.holds({{3, 0, 1}}));
  CHECK_FALSE(overcommitted.holds({{2, 1, 1}}));
  CHECK_FALSE(overcommitted.holds({{0, 0, 0, 0, 0, 0, 0, kLargestQuantity.milli}}));
}

TEST_CASE("a negative rate is no limit, and 0 is client-go's default") {
  const auto hundredth_goes_at = [](api::RateLimit limit) {
    api::TokenBucket bucket(limit);
    for (int request = 1; request < 100; ++request) bucket.reserve(0s);
    return bucket.reserve(0s);
  };
  CHECK(hundredth_goes_at({.qps = -1, .burst = -1}) == Time(0s));
  CHECK(hundredth_goes_at({.qps = 0, .burst = 0}) == Time(18s));
  CHECK(hundredth_goes_at({.qps = 0, .burst = 50}) == Time(10s));
}

TEST_CASE("a token bucket lends tokens, but not past a deadline") {
  api::TokenBucket bucket({.qps = 5, .burst = 2});
  CHECK(bucket.reserve(0s) == 0s);
  CHECK(bucket.reserve(0s) == 0s);
  CHECK(bucket.reserve(0s) == 200ms);
  CHECK_FALSE(bucket.reserve(0s, 300ms));
  CHECK(bucket.reserve(0s) == 400ms);
  CHECK(bucket.reserve(1min) == 1min);
}

TEST_CASE("a change of replicas in mid-roll is shared in proportion") {
  std::vector<cluster::RollingSet> sets{{8, 8, 13}, {5, 0, 13}};
  cluster::rescale(sets, {.replicas = 15, .surge = 3});
  CHECK(sets[0].size == 11);
  CHECK(sets[1].size == 7);
}

}  // namespace
}  // namespace scalerace
