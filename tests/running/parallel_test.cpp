#include "running/parallel.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "running/tally.h"

namespace scalerace {
namespace {

std::vector<size_t> numbers_taken(size_t count, const Execution& execution) {
  std::vector<size_t> taken;
  for_each_run(
      count, execution, [](size_t number) { return number; },
      [&](size_t, size_t outcome) { taken.push_back(outcome); });
  return taken;
}

TEST_CASE("outcomes are taken in order, for any number of jobs") {
  std::vector<size_t> all(1000);
  std::iota(all.begin(), all.end(), 0);
  for (const int jobs : {1, 2, 7}) CHECK(numbers_taken(all.size(), {.jobs = jobs}) == all);
  CHECK(numbers_taken(0, {.jobs = 2}).empty());
}

TEST_CASE("shards divide the numbers among them") {
  CHECK(numbers_taken(8, {.shard = {0, 3}}) == std::vector<size_t>{0, 3, 6});
  CHECK(numbers_taken(8, {.shard = {2, 3}}) == std::vector<size_t>{2, 5});
  CHECK(numbers_taken(2, {.shard = {4, 5}}).empty());
}

TEST_CASE("the threads stay a bounded way ahead of what is taken") {
  std::atomic<size_t> begun = 0;
  size_t furthest_ahead = 0;
  for_each_run(
      5000, {.jobs = 2}, [&](size_t) { return ++begun; },
      [&](size_t number, size_t) { furthest_ahead = std::max(furthest_ahead, begun - number); });
  CHECK(furthest_ahead <= 65);
}

TEST_CASE("of several exceptions the lowest number's is thrown") {
  const auto work = [](size_t number) {
    if (number >= 40) throw std::runtime_error(std::to_string(number));
    return number;
  };
  for (const int jobs : {1, 4}) {
    CHECK_THROWS_WITH(for_each_run(1000, {.jobs = jobs}, work, [](size_t, size_t) {}), "40");
  }
}

TEST_CASE("a stop ends the batch with an unbroken first part") {
  std::atomic<bool> stop = false;
  size_t taken = 0;
  const bool whole = for_each_run(
      100'000, {.jobs = 3, .stop = &stop}, [](size_t number) { return number; },
      [&](size_t number, size_t) {
        CHECK(number == taken++);
        if (number == 10) stop = true;
      });
  CHECK_FALSE(whole);
  CHECK(taken > 10);
  CHECK(taken < 200);
}

TEST_CASE("a run that fails after a stop is one that was not finished") {
  for (const int jobs : {1, 3}) {
    std::atomic<bool> stop = false;
    size_t taken = 0;
    const auto work = [&](size_t number) {
      if (number != 10) return number;
      stop = true;
      throw std::runtime_error("killed by the interrupt");
    };
    CHECK_FALSE(for_each_run(1000, {.jobs = jobs, .stop = &stop}, work, [&](size_t, size_t) { ++taken; }));
    CHECK(taken == 10);
  }
}

TEST_CASE("each item runs on its own seeds") {
  struct Item {
    Seeds seeds;
  };
  std::vector<std::pair<size_t, uint64_t>> runs;
  for_each_seed(
      std::vector<Item>{{{5, 2}}, {{1, 1}}, {{7, 3}}}, {.jobs = 2},
      [](size_t, uint64_t seed) { return seed; },
      [&](size_t item, uint64_t seed) { runs.emplace_back(item, seed); });
  CHECK(runs == decltype(runs){{0, 5}, {0, 6}, {1, 1}, {2, 7}, {2, 8}, {2, 9}});
}

}  // namespace
}  // namespace scalerace
