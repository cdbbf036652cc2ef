#include <doctest/doctest.h>

#include "tests/support/simulated.h"

// The API path, seen through the one write of an HPA whose count starts below its minimum.
namespace scalerace {
namespace {

using testing::Simulated;

Simulated hpa_write_under(const std::string& events) {
  return Simulated(R"(
duration: 2m
api: {latency: 100ms, watchLag: 10ms}
hpa: {firstSync: 10s}
workloads: [{name: web, replicas: 1, requests: {cpu: 1}, hpa: {minReplicas: 3, maxReplicas: 5}, load: {cpu: [[0s, 0]]}}]
events: [)" + events +
                   "]");
}

std::string write_fault(const std::string& fields) {
  return "{at: 0s, do: api-fault, client: hpa, verb: write, " + fields + "}";
}

Time commit_time(const Simulated& run) { return run.series("workloads.web.replicas").at(1).at; }

std::vector<Record> writes_of(const Simulated& run) {
  return run.all<record::Request>(
      [](const record::Request& request) { return request.method == Method::kUpdate; });
}

TEST_CASE("a write is sent, committed and answered at three times") {
  const Simulated run = hpa_write_under("");
  const Record write = writes_of(run).at(0);
  CHECK(write.as<record::Request>()->sent == 10100ms);
  CHECK(commit_time(run) == 10150ms);
  CHECK(write.at == 10200ms);
}

TEST_CASE("each mode of api-fault") {
  CHECK(commit_time(hpa_write_under(write_fault("mode: delay, delay: 3s"))) == 13150ms);
  CHECK(commit_time(hpa_write_under(write_fault("mode: hold, for: 30s"))) == 30050ms);
  CHECK(commit_time(hpa_write_under(write_fault("mode: reject, count: 1"))) > 25s);
  CHECK(commit_time(hpa_write_under(write_fault("mode: throttle, delay: 2s, count: 2"))) == 14350ms);

  const Simulated lost = hpa_write_under(write_fault("mode: lost-reply, count: 1"));
  CHECK(commit_time(lost) == 10150ms);
  CHECK(writes_of(lost).at(0).as<record::Request>()->status == Status::kServerError);
  CHECK(writes_of(lost).at(0).as<record::Request>()->committed);
}

TEST_CASE("client-go sends a 503 with Retry-After again, ten times at most") {
  CHECK(commit_time(hpa_write_under(write_fault("mode: unavailable, delay: 2s, count: 2"))) == 14350ms);
  CHECK(commit_time(hpa_write_under(write_fault("mode: unavailable, count: 10"))) == 21150ms);
  // After the eleventh refusal, the next sync reads and writes again.
  CHECK(commit_time(hpa_write_under(write_fault("mode: unavailable, count: 11"))) > 22s);
}

TEST_CASE("client-go repeats a read whose connection broke, but not a write") {
  CHECK(commit_time(hpa_write_under(
            "{at: 0s, do: api-fault, client: hpa, verb: read, mode: disconnect, count: 2}")) == 12350ms);
  CHECK(commit_time(hpa_write_under(write_fault("mode: disconnect, count: 1"))) ==
        commit_time(hpa_write_under(write_fault("mode: reject, count: 1"))));
}

TEST_CASE("a write can commit after it has timed out, or after its sender has died") {
  const Simulated late = hpa_write_under(write_fault("mode: delay, delay: 40s, count: 1"));
  CHECK(writes_of(late).at(0).as<record::Request>()->status == Status::kTimeout);
  CHECK(writes_of(late).at(0).at == 44100ms);
  CHECK(commit_time(late) == 50150ms);
  CHECK(commit_time(hpa_write_under("{at: 10120ms, do: restart, component: hpa, for: 1m}")) == 10150ms);
}

TEST_CASE("a write onto an old version conflicts, and does not use up a lost reply") {
  const Simulated run = hpa_write_under(write_fault("mode: lost-reply, count: 1") +
                                        ", {at: 10120ms, do: scale, workload: web, replicas: 2}");
  CHECK(writes_of(run).at(0).as<record::Request>()->status == Status::kConflict);
  CHECK(writes_of(run).at(1).as<record::Request>()->status == Status::kServerError);
}

TEST_CASE("a fault that strikes nothing is reported") {
  CHECK(hpa_write_under(
            "{at: 1m, do: api-fault, client: hpa, resource: deployments, verb: write, mode: reject}")
            .result()
            .ineffective_events == std::vector{0});
  CHECK(hpa_write_under(write_fault("mode: reject")).result().ineffective_events.empty());
}

TEST_CASE("a stale watch hides pending pods until it ends") {
  const Simulated run(R"(
duration: 4m
nodeGroups: [{name: pool, min: 1, max: 3, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, replicas: 1, requests: {cpu: 2}}]
events:
  - {at: 5s, do: stale-watch, client: autoscaler, resource: pods, for: 2m}
  - {at: 10s, do: scale, workload: web, replicas: 2})");
  CHECK(run.at("nodeGroups.pool.target", 125s) == 1);
  CHECK(run.at("nodeGroups.pool.target", 136s) == 2);
}

}  // namespace
}  // namespace scalerace
