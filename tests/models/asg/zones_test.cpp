#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

#include "import/load.h"
#include "tests/support/simulated.h"

namespace scalerace::asg {
namespace {

using testing::Simulated;
using Counts = std::map<std::string, int>;

// A run of one group, which the autoscaler does not manage unless `fields` says so.
class GroupRun : public Simulated {
 public:
  GroupRun(const std::string& fields, const std::string& events, uint64_t seed = 1,
           const std::string& more = "")
      : Simulated(text_of(fields, events, more), "stock", seed),
        catalog_(ScenarioSource::from_text(text_of(fields, events, more)).scenario().groups, {}) {}

  // The instances that are not being deleted at that time.
  std::vector<Offering> instances(Time time = kNever) const {
    std::map<MachineId, Offering> running;
    for (const Record& record : all<record::MachineChanged>()) {
      const auto& machine = *record.as<record::MachineChanged>();
      if (record.at <= time && is_any(machine.change, MachineChange::kSettled, MachineChange::kCreated))
        running[machine.machine] = catalog_.offering(machine.shape);
    }
    for (const Record& record : all<record::MachineDeleting>()) {
      if (record.at <= time) running.erase(record.as<record::MachineDeleting>()->machine);
    }
    std::vector<Offering> offerings;
    offerings.reserve(running.size());
    for (const auto& [machine, offering] : running) offerings.push_back(offering);
    return offerings;
  }
  Counts count_by(std::string Offering::* field, Time time = kNever) const {
    Counts counts;
    for (const Offering& one : instances(time)) ++counts[one.*field];
    return counts;
  }
  Counts zones(Time time = kNever) const { return count_by(&Offering::zone, time); }
  Counts types() const { return count_by(&Offering::machine_type); }
  int64_t spot() const {
    return std::ranges::count(instances(), CapacityType::kSpot, &Offering::capacity_type);
  }
  std::vector<Record> moves() const {
    return all<record::MachineDeleting>(
        [](const auto& one) { return one.reason == DeletionReason::kRebalance; });
  }
  size_t launch_failures() const {
    return all<record::MachineChanged>(
               [](const auto& one) { return one.change == MachineChange::kCreateError; })
        .size();
  }

 private:
  static std::string text_of(const std::string& fields, const std::string& events, const std::string& more) {
    const char* fixed = fields.find("autoscaled") == std::string::npos ? "autoscaled: false, " : "";
    return fmt::format(
        "duration: 1h\nnodeGroups: [{{name: g, provider: aws-asg, max: 40, node: {{cpu: 2, memory: 8Gi}}, "
        "{}{}}}]\nevents: [{}]\n{}",
        fixed, fields, events, more);
  }

  Catalog catalog_;
};

std::string resize_to(int size, const char* at = "1m") {
  return fmt::format("{{at: {}, do: resize, nodeGroup: g, size: {}}}, ", at, size);
}

std::string shortage_of(const std::string& launches) {
  return fmt::format("{{at: 0s, do: cloud-fault, mode: out-of-capacity, for: 10m, {}}}, ", launches);
}

constexpr std::array kZoneNames{"a", "b", "c", "d"};
constexpr const char* kLopsided = "zones: [a, b, c], size: 6, initialNodes: [{zone: a, count: 5}, {zone: b}]";
constexpr const char* kSuspended = ", asg: {suspendedProcesses: [AZRebalance]}";
constexpr const char* kTwoTypes = "machineType: big, otherTypes: [{machineType: small, node: {cpu: 1}}]";

TEST_CASE("a launch goes to the emptiest zone, and a lower desired capacity takes from the fullest") {
  const std::string group = std::string(kLopsided) + kSuspended;
  CHECK(GroupRun(group, resize_to(9)).zones() == Counts{{"a", 5}, {"b", 2}, {"c", 2}});
  CHECK(GroupRun(group, resize_to(2)).zones() == Counts{{"a", 1}, {"b", 1}});
}

TEST_CASE("a launch that fails in one zone goes to another without an error, and is moved back later") {
  const GroupRun run("zones: [a, b, c], size: 3", shortage_of("zone: c") + resize_to(9));
  CHECK(run.zones(9min) == Counts{{"a", 4}, {"b", 4}, {"c", 1}});
  CHECK(run.launch_failures() == 0);
  CHECK(run.zones() == Counts{{"a", 3}, {"b", 3}, {"c", 3}});
  CHECK(run.moves().size() == 2);
}

TEST_CASE("a launch fails only if every zone does, and is made as soon as one recovers") {
  const GroupRun run(
      "zones: [a, b]",
      shortage_of("zone: a") + "{at: 0s, do: cloud-fault, mode: out-of-capacity, zone: b}, " + resize_to(2));
  CHECK(run.launch_failures() > 0);
  CHECK(run.zones(9min).empty());
  CHECK(run.zones(11min) == Counts{{"a", 2}});
}

TEST_CASE("AZRebalance launches first, drains nothing, and leaves the desired capacity alone") {
  const GroupRun run(kLopsided, "", 1, "workloads: [{name: web, replicas: 6, requests: {cpu: 1500m}}]");
  REQUIRE(run.moves().size() == 3);
  CHECK(run.instances(run.moves().front().at - 1s).size() == 7);
  CHECK(run.moves().front().as<record::MachineDeleting>()->pods == 1);
  CHECK(run.metric(Metric::kEvictions) == 0);
  CHECK(run.values("nodeGroups.g.target") == std::vector<int64_t>{6});
  CHECK(run.zones() == Counts{{"a", 2}, {"b", 2}, {"c", 2}});
  CHECK(run.result().judgement.violations.empty());
}

TEST_CASE("nothing is moved while AZRebalance is suspended, or on another cloud") {
  CHECK(GroupRun(std::string(kLopsided) + kSuspended, "").moves().empty());
  CHECK(GroupRun(std::string(kLopsided) + ", cloud: azure", "").moves().empty());
}

TEST_CASE("on-demand launches go down the list of types") {
  CHECK(GroupRun(kTwoTypes, resize_to(3)).types() == Counts{{"big", 3}});
  CHECK(GroupRun(kTwoTypes, shortage_of("instanceType: big") + resize_to(3)).types() == Counts{{"small", 3}});
}

TEST_CASE("spot launches follow the allocation strategy") {
  const auto types_by = [](const char* strategy) {
    return GroupRun(
               fmt::format("capacityType: spot, machineType: big, pricePerHour: 2, otherTypes: "
                           "[{{machineType: small, pricePerHour: 1}}], asg: {{spotAllocationStrategy: {}}}",
                           strategy),
               resize_to(20))
        .types();
  };
  CHECK(types_by("lowest-price") == Counts{{"small", 20}});
  CHECK(types_by("capacity-optimized-prioritized") == Counts{{"big", 20}});
  CHECK(types_by("price-capacity-optimized").size() == 2);
}

TEST_CASE("the on-demand base comes first, then a share of the rest, and spot never falls back") {
  const std::string group = "capacityType: spot, onDemand: {base: 2, percentAboveBase: 25}";
  CHECK(GroupRun(group, resize_to(2)).spot() == 0);
  CHECK(GroupRun(group, resize_to(11)).spot() == 6);
  CHECK(GroupRun(group + ", size: 11", "").spot() == 6);
  CHECK(GroupRun(group + ", size: 11", resize_to(6)).spot() == 3);
  CHECK(GroupRun(group, shortage_of("capacityType: spot") + resize_to(11)).instances(9min).size() == 5);
}

TEST_CASE("each instance costs what its own type and capacity type do") {
  const GroupRun run(
      "size: 4, capacityType: spot, onDemand: {base: 1}, machineType: big, pricePerHour: 10, "
      "spotPricePerHour: 3, "
      "otherTypes: [{machineType: small, pricePerHour: 0.5}], initialNodes: [{machineType: small}]",
      "");
  CHECK(run.metric(Metric::kCost) == doctest::Approx(0.5 + 10 + 3 + 3));
}

TEST_CASE("of three nodes, the oldest is the template in six loops of eight and each other in one") {
  const auto first_loop_scale_ups = [](const char* zone) {
    const std::string text = fmt::format(R"(
      duration: 9s
      autoscaler: {{firstLoop: 5s, flags: {{frequent-loops-enabled: false}}}}
      nodeGroups: [{{name: g, provider: aws-asg, zones: [a, b, c], size: 3, max: 4, node: {{cpu: 2, memory: 8Gi}}}}]
      workloads: [{{name: web, requests: {{cpu: 1500m}}, nodeSelector: {{topology.kubernetes.io/zone: {}}}}}]
      events: [{{at: 1s, do: scale, workload: web, replicas: 2}}])",
                                         zone);
    int64_t scale_ups = 0;
    for (uint64_t seed = 1; seed <= 200; ++seed)
      scale_ups += Simulated(text, "stock", seed).last("nodeGroups.g.target") - 3;
    return scale_ups;
  };
  CHECK(std::abs(first_loop_scale_ups("a") - 150) < 20);
  CHECK(std::abs(first_loop_scale_ups("c") - 25) < 15);
}

TEST_CASE("an ASG's zones even out once faults end") {
  size_t moves = 0;
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    Random random(seed);
    const auto zones = static_cast<size_t>(random.between(2, 4));
    const std::vector<std::string> names(kZoneNames.begin(),
                                         kZoneNames.begin() + static_cast<ptrdiff_t>(zones));
    std::string events;
    for (int count = 0; count < 12; ++count) {
      const int64_t at = random.between(0, 900);
      const std::string& zone = names[random.below(zones)];
      const int64_t amount = random.between(1, 25);
      const std::array actions{
          fmt::format("cloud-fault, mode: out-of-capacity, zone: {}, for: {}s", zone, amount * 20),
          fmt::format("cloud-fault, mode: silent-shortage, zone: {}, for: {}s", zone, amount * 20),
          fmt::format("zone-outage, zone: {}, for: {}s", zone, amount * 20),
          fmt::format("interrupt, nodeGroup: g, count: {}", 1 + amount / 8),
          fmt::format("lose-node, nodeGroup: g, count: {}", 1 + amount / 8),
          fmt::format("resize, nodeGroup: g, size: {}", amount),
          fmt::format("scale, workload: web, replicas: {}", amount)};
      events += fmt::format("{{at: {}s, do: {}}}, ", at, actions.at(random.below(actions.size())));
    }
    const GroupRun run(fmt::format("autoscaled: true, min: 1, size: 5, zones: [{}]", fmt::join(names, ", ")),
                       events, seed,
                       "autoscaler: {flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: 1m}}\n"
                       "workloads: [{name: web, replicas: 5, requests: {cpu: 1500m}}]");
    CAPTURE(seed);
    Counts counts = run.zones();
    const auto [least, most] =
        std::ranges::minmax(names, {}, [&](const std::string& zone) { return counts[zone]; });
    CHECK(counts[most] - counts[least] <= 1);
    CHECK(std::ssize(run.instances()) == run.last("nodeGroups.g.target"));
    moves += run.moves().size();
  }
  CHECK(moves > 40);
}

}  // namespace
}  // namespace scalerace::asg
