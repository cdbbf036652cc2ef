// Whatever is remembered or skipped for speed must give the digest that working it all out gives.
#include <doctest/doctest.h>

#include "tests/support/build_type.h"
#include "tests/support/random_scenario.h"
#include "tests/support/simulated.h"

namespace scalerace {
namespace {

TEST_CASE("skipping work that cannot have changed leaves the digest alone") {
  for (uint64_t seed = 1; seed <= (testing::is_optimised() ? 200 : 10); ++seed) {
    const std::string scenario = testing::random_cluster_with_faults(
        seed, {.constrained = true, .busy = true, .crowded = seed % 10 == 0});
    const char* policy = seed % 4 == 1 ? "intent-ledger" : "stock";
    INFO("seed ", seed, "\n", scenario);
    CHECK(testing::Simulated(scenario, policy, seed).result().digest ==
          testing::Simulated(scenario, policy, seed, true).result().digest);
  }
}

}  // namespace
}  // namespace scalerace
