#include <doctest/doctest.h>

#include "tests/support/simulated.h"

namespace scalerace {
namespace {

using testing::Simulated;

// All four controllers run. Renewals fall at a time from the seed, up to 2 s after a fault begins.
Simulated elected(const std::string& events, const std::string& settings = "") {
  return Simulated(R"(
duration: 10m
nodeGroups: [{name: pool, min: 1, max: 3, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, replicas: 1, requests: {cpu: 1}, hpa: {minReplicas: 1, maxReplicas: 5}, load: {cpu: 800m}}]
events: [)" + events +
                   "]\n" + settings);
}

std::string outage(const std::string& fields) { return "{at: 1m, do: api-fault, " + fields + "}"; }

std::vector<Record> exits(const Simulated& run) {
  return run.all<record::EventBegan>(
      [](const auto& event) { return event.kind == EventKind::kRestart && event.resource; });
}

Time works_again(const Simulated& run) {
  const auto ends =
      run.all<record::EventEnded>([](const auto& end) { return end.kind == EventKind::kRestart; });
  REQUIRE(!ends.empty());
  return ends.back().at;
}

std::vector<Record> lease_requests(const Simulated& run) {
  return run.all<record::Request>([](const auto& request) { return request.resource == Resource::kLeases; });
}

bool is_between(Time time, Time least, Time greatest) { return time >= least && time <= greatest; }

TEST_CASE("a controller that cannot renew its lease for the renew deadline exits") {
  for (const std::string client : {"autoscaler", "mcm", "machine-controller", "hpa"}) {
    CAPTURE(client);
    const std::string fault = "client: " + client + ", mode: reject, resource: leases";
    const Simulated run = elected(outage(fault + ", for: 1m"));
    REQUIRE(exits(run).size() == 1);
    CHECK(name_of(*exits(run)[0].as<record::EventBegan>()->component) == client);
    CHECK(is_between(exits(run)[0].at, 70s, 72100ms));
    CHECK(works_again(run) > 2min);
    CHECK(exits(elected(outage(fault + ", for: 7s"))).empty());
  }
}

TEST_CASE("the flags of leader election decide whether an outage costs the lease") {
  const std::string fault = outage("client: mcm, mode: reject, for: 30s");
  CHECK(exits(elected(fault)).size() == 1);
  CHECK(exits(elected(fault, "mcm: {flags: {leader-elect: false}}")).empty());
  CHECK(exits(elected(fault,
                      "mcm: {flags: {leader-elect-lease-duration: 1m, leader-elect-renew-deadline: 40s}}"))
            .empty());
  CHECK_THROWS_WITH(elected(fault, "mcm: {flags: {leader-elect-renew-deadline: 40s}}"),
                    doctest::Contains("leader election cannot start"));
}

TEST_CASE("only kube-controller-manager waits for its own old lease to expire") {
  CHECK(is_between(works_again(elected(outage("client: mcm, mode: reject, for: 1m"))), 120s, 124500ms));
  CHECK(is_between(works_again(elected(outage("client: hpa, mode: reject, for: 1m"))), 135s, 144s));
}

TEST_CASE("an autoscaler that cannot list nodes at start-up is held back by the kubelet") {
  // It starts 1 s after the exit, and then after back-offs of 10, 20, 40 and 80 s.
  const Simulated run = elected(outage("client: autoscaler, mode: reject, for: 2m"));
  REQUIRE(exits(run).size() == 1);
  CHECK(is_between(works_again(run) - exits(run)[0].at, 155s, 156s));
}

TEST_CASE("the autoscaler works on while it tries to release its lease") {
  const std::string held = outage("client: autoscaler, mode: hold, resource: leases, for: 2m");
  CHECK(is_between(exits(elected(held, "autoscaler: {version: 1.19.0}")).at(0).at, 70s, 72s));
  CHECK(is_between(exits(elected(held, "autoscaler: {version: 1.31.0}")).at(0).at, 80s, 82s));
  CHECK(is_between(exits(elected(held, "autoscaler: {version: 1.30.1}")).at(0).at, 104s, 106s));
}

TEST_CASE("older releases read the lease before each renewal") {
  const std::string slow = outage("client: mcm, mode: delay, delay: 6s, for: 1m");
  CHECK(exits(elected(slow, "mcm: {version: 0.55.1}")).empty());
  CHECK(!exits(elected(slow, "mcm: {version: 0.39.0}")).empty());
  // The client of kube-controller-manager gives up after half the renew deadline.
  CHECK(!exits(elected(outage("client: hpa, mode: delay, delay: 6s, for: 1m"))).empty());
}

TEST_CASE("no renewal is sent while none can fail") {
  for (const std::string& event :
       {std::string(), std::string("{at: 1m, do: hang, component: mcm, for: 5m}"),
        std::string("{at: 1m, do: restart, component: hpa}"),
        outage("client: mcm, mode: reject, resource: machines"),
        outage("client: mcm, mode: delay, delay: 1s"), outage("client: hpa, mode: reject, count: 3")}) {
    CAPTURE(event);
    CHECK(lease_requests(elected(event)).empty());
  }
  CHECK(lease_requests(elected(outage("client: mcm, mode: reject, for: 5s"))).back().at < 70s);
}

TEST_CASE("a lease that is kept changes nothing else") {
  const auto others = [](const Simulated& run) {
    std::vector<Time> times;
    for (const Record& record : run.all<record::Request>()) {
      if (record.as<record::Request>()->resource != Resource::kLeases) times.push_back(record.at);
    }
    return times;
  };
  CHECK(others(elected(outage("client: hpa, mode: reject, resource: leases, for: 5s"))) ==
        others(elected("")));
}

TEST_CASE("a restarted controller does nothing until it has the lease") {
  const Simulated run = elected("{at: 50s, do: restart, component: hpa, for: 20s}, " +
                                outage("client: hpa, mode: reject, resource: leases, for: 2m"));
  const auto reads = run.all<record::Request>(
      [](const auto& request) { return request.resource == Resource::kDeployments && request.sent > 50s; });
  CHECK(is_between(reads.at(0).at, 3min, 200s));
}

TEST_CASE("background load can cost MCM its lease, but not those whose leases have a level of their own") {
  const auto loaded = [](const std::string& level) {
    return elected("",
                   "api: {load: [{priorityLevel: " + level +
                       ", requestsPerSecond: [[0s, 0], [1m, 5000], [3m, 0]], seatTime: 2s, clients: 500}]}");
  };
  const std::vector<Record> lost = exits(loaded("workload-low"));
  CHECK(lost.size() == 2);
  for (const Record& exit : lost) CHECK((*exit.as<record::EventBegan>()->component)->role == Role::kProvider);
  CHECK(lease_requests(loaded("workload-high")).empty());
}

}  // namespace
}  // namespace scalerace
