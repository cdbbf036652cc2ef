#include <doctest/doctest.h>

#include "input/input_error.h"
#include "tests/support/simulated.h"

// Faults that follow the autoscaler's writes, whenever those come.
namespace scalerace {
namespace {

using testing::Simulated;

// An operator lowers the target at 5s. The autoscaler raises it after 20s, and lowers it after 5m.
Simulated with_fault(const std::string& fault, const std::string& scan_interval = "10s") {
  return Simulated(R"(
duration: 15m
autoscaler: {flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m, scan-interval: )" +
                   scan_interval + R"(}}
nodeGroups: [{name: a, provider: mcm, min: 1, max: 5, size: 2, node: {cpu: 2, memory: 8Gi}, bootTime: 30s}]
workloads: [{name: web, replicas: 1, requests: {cpu: 1500m}}]
events:
  - {at: 5s, do: resize, nodeGroup: a, size: 1}
  - {at: 1m, do: scale, workload: web, replicas: 2}
  - {at: 5m, do: scale, workload: web, replicas: 1}
  - )" + fault);
}

Time time_of_write(const Simulated& run, SizeReason reason) {
  return run.all<record::TargetChanged>([&](const auto& write) { return write.reason == reason; }).at(0).at;
}

std::vector<Record> beginnings(const Simulated& run) {
  return run.all<record::EventBegan>([](const record::EventBegan& began) { return began.event == 3; });
}

std::vector<Record> failed_requests(const Simulated& run) {
  return run.all<record::Request>([](const auto& request) { return request.status == Status::kServerError; });
}

TEST_CASE("a fault with `when` begins at the autoscaler's write, and lasts from then") {
  for (const char* interval : {"10s", "47s"}) {
    const Simulated hung =
        with_fault("{at: 0s, when: target-lowered, do: hang, component: mcm, for: 1m}", interval);
    const Time write = time_of_write(hung, SizeReason::kUnneeded);
    REQUIRE(beginnings(hung).size() == 1);
    CHECK(beginnings(hung)[0].at == write);
    CHECK(hung.all<record::MachineDeleting>().back().at >= write + 1min);

    const Simulated restarted =
        with_fault("{at: 0s, when: target-raised, after: 7s, do: restart, component: autoscaler}", interval);
    CHECK(beginnings(restarted).at(0).at == time_of_write(restarted, SizeReason::kScaleUp) + 7s);
  }
}

TEST_CASE("a fault whose write does not come after `at` has no effect") {
  const Simulated run = with_fault("{at: 4m, when: target-raised, do: hang, component: mcm}");
  CHECK(beginnings(run).empty());
  CHECK(run.result().ineffective_events == std::vector{3});
}

TEST_CASE("an api-fault with `only` takes no other write") {
  const std::string fault = "{at: 0s, do: api-fault, client: autoscaler, count: 1, ";
  const Simulated lost = with_fault(fault + "mode: lost-reply, only: target-lowered}");
  REQUIRE(failed_requests(lost).size() == 1);
  CHECK(failed_requests(lost)[0].as<record::Request>()->served == time_of_write(lost, SizeReason::kUnneeded));

  const Simulated rejected = with_fault(fault + "mode: reject, only: target-raised}");
  REQUIRE(failed_requests(rejected).size() == 1);
  CHECK(failed_requests(rejected)[0].as<record::Request>()->resource == Resource::kMachineDeployments);
  CHECK(failed_requests(rejected)[0].at < time_of_write(rejected, SizeReason::kScaleUp));
}

TEST_CASE("a tie that cannot work is refused") {
  const auto refuses = [](const std::string& fields, const char* why) {
    CHECK_THROWS_WITH_AS(with_fault("{at: 0s, " + fields + "}"), doctest::Contains(why), InputError);
  };
  refuses("do: hang, component: mcm, after: 5s", "`after` counts from");
  refuses("do: hang, component: mcm, when: target-raised, every: 1m", "cannot repeat");
  refuses("do: scale, workload: web, replicas: 1, when: target-raised", "unknown key `when`");
  refuses("do: api-fault, client: mcm, mode: reject, only: target-raised", "the autoscaler's writes");
  refuses("do: api-fault, client: autoscaler, mode: reject, verb: read, only: target-raised",
          "MachineDeployments");
  refuses("do: api-fault, client: autoscaler, mode: hold, resource: nodes, only: target-raised",
          "MachineDeployments");
}

}  // namespace
}  // namespace scalerace
