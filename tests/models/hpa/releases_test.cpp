// What the newest releases of the HPA do differently.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/simulated.h"

namespace scalerace::hpa {
namespace {

using Counts = std::vector<int64_t>;
constexpr const char* kReplicas = "workloads.w.replicas";

// Ten replicas, each for 10 of a queue. The HPA syncs at 5 s, 20 s and so on, and a request takes 100 ms.
testing::Simulated queue_run(const char* version, const char* hpa, const char* queue,
                             const char* events = "") {
  return testing::Simulated(fmt::format(R"(
duration: 20m
api: {{latency: 100ms, watchLag: 10ms}}
hpa: {{version: {}, firstSync: 5s}}
workloads:
  - name: w
    replicas: 10
    load: {{external: {{queue: {}}}}}
    hpa: {{maxReplicas: 50, metrics: [{{type: External, external: {{metric: {{name: queue}}, target: {{type: AverageValue, averageValue: 10}}}}}}], {}}}
events: [{}]
)",
                                        version, queue, hpa, events));
}

Time time_of_change(const testing::Simulated& run, size_t change) {
  return run.series(kReplicas).at(change).at;
}

TEST_CASE("from 1.34 a conflicting write is sent again at once, and overwrites the other writer") {
  const char* scale = "{at: 5120ms, do: scale, workload: w, replicas: 0}";
  const testing::Simulated run = queue_run("1.34.3", "", "200", scale);
  CHECK(run.values(kReplicas) == Counts{10, 0, 20});
  CHECK(time_of_change(run, 2) == 5460ms);
  CHECK(queue_run("1.33.0", "", "200", scale).values(kReplicas) == Counts{10, 0});
}

TEST_CASE("from 1.35 each direction has its own tolerance") {
  const char* behavior = "behavior: {scaleUp: {tolerance: 0.05}, scaleDown: {tolerance: 0.3}}";
  CHECK(queue_run("1.35.0", behavior, "105").last(kReplicas) == 10);
  CHECK(queue_run("1.35.0", behavior, "106").last(kReplicas) == 11);
  CHECK(queue_run("1.35.0", behavior, "71").last(kReplicas) == 10);
  CHECK(queue_run("1.35.0", behavior, "69").last(kReplicas) == 7);
  CHECK(queue_run("1.35.0", "behavior: {scaleUp: {tolerance: 0.3}}", "80").last(kReplicas) == 8);
  CHECK(queue_run("1.34.3", behavior, "106").last(kReplicas) == 10);
}

TEST_CASE("from 1.37 an HPA leaves 0 only if its status says that it went there itself") {
  const char* pause = "[[0s, 0], [10m, 30]]";
  const auto replicas = [&](const char* events) {
    return queue_run("1.37.0", "minReplicas: 0", pause, events).values(kReplicas);
  };
  CHECK(replicas("") == Counts{10, 0, 3});
  CHECK(replicas("{at: 1m, do: scale, workload: w, replicas: 0}") == Counts{10, 0});
  CHECK(replicas("{at: 4m, for: 2m, do: api-fault, client: hpa, resource: horizontalpodautoscalers, mode: "
                 "reject}") == Counts{10, 0});
  CHECK(replicas("{at: 7m, for: 1m, do: restart, component: hpa}") == Counts{10, 0, 3});
  CHECK(replicas("{at: 7m, do: update, workload: w, hpa: {minReplicas: 2, behavior: {}}}") ==
        Counts{10, 0, 2, 3});
}

TEST_CASE("from 1.37 an edited HPA syncs at once, and so does each after a restart") {
  const char* edit = "{at: 51s, do: update, workload: w, hpa: {minReplicas: 12}}";
  CHECK(time_of_change(queue_run("1.37.0", "", "100", edit), 1) == 51160ms);
  CHECK(time_of_change(queue_run("1.36.0", "", "100", edit), 1) > 65s);
  const char* restart = "{at: 1s, for: 59s, do: restart, component: hpa}";
  CHECK(time_of_change(queue_run("1.37.0", "", "200", restart), 1) < 61s);
  CHECK(time_of_change(queue_run("1.36.0", "", "200", restart), 1) > 75s);
}

TEST_CASE("from 1.37 an HPA does not sync until the cache shows its last status") {
  const char* stale = "{at: 0s, for: 5m, do: stale-watch, client: hpa, resource: horizontalpodautoscalers}";
  const char* rise = "[[0s, 100], [1m, 200]]";
  CHECK(time_of_change(queue_run("1.37.0", "", rise, stale), 1) > 5min);
  CHECK(time_of_change(queue_run("1.36.0", "", rise, stale), 1) < 76s);
}

TEST_CASE("the status is written only when it changes") {
  const testing::Simulated run = queue_run("1.37.0", "", "[[0s, 100], [1m, 200]]",
                                           "{at: 10m, do: update, workload: w, pdb: {maxUnavailable: 1}}");
  // At the first sync, at the rescale, and at the sync after it.
  CHECK(run.all<record::Request>([](const record::Request& request) {
             return request.resource == Resource::kHorizontalPodAutoscalers;
           })
            .size() == 3);
}

}  // namespace
}  // namespace scalerace::hpa
