#include <doctest/doctest.h>

#include <set>

#include "models/cluster/filters.h"
#include "models/cluster/node_memo.h"
#include "models/cluster/node_scorer.h"
#include "models/cluster/preemption.h"
#include "models/cluster/replicas.h"

namespace scalerace::cluster {
namespace {

constexpr GroupId kPool{0};
constexpr ShapeId kShape{0};
constexpr WorkloadId kApp{0};
constexpr WorkloadId kUrgent{1};
constexpr WorkloadId kLargeAndUrgent{2};

// Nodes of four CPUs, and pods of one or, if large, of three.
Catalog small_catalog() {
  NodeGroupSpec pool;
  pool.node.allocatable = {{"cpu", Quantity::whole(4)}, {"pods", Quantity::whole(110)}};
  WorkloadSpec app;
  app.requests = {{"cpu", Quantity::whole(1)}};
  WorkloadSpec urgent = app;
  urgent.priority = 10;
  WorkloadSpec large = urgent;
  large.requests = {{"cpu", Quantity::whole(3)}};
  return {{pool}, {app, urgent, large}};
}

struct ThreeNodes {
  ThreeNodes() {
    for (const int id : {0, 1, 2})
      snapshot.set_node({.id = {id}, .group = kPool, .shape = kShape, .status = {.ready = true}});
  }

  std::vector<int> pods_on(Slot slot) const {
    std::vector<PodInfo> pods;
    snapshot.list_pods(slot, pods);
    std::vector<int> ids(pods.size());
    std::ranges::transform(pods, ids.begin(), [](const PodInfo& pod) { return pod.pod.value; });
    return ids;
  }

  Catalog catalog = small_catalog();
  ClusterSnapshot snapshot{catalog, true};
};

TEST_CASE("a slot set goes round once from any start") {
  Random random(5);
  SlotSet set;
  std::set<Slot> members;
  for (Slot slot = 0; slot < 200; ++slot) {
    set.make_room_for(slot);
    set.set(slot, true);
    const bool stays = random.below(3) == 0;
    set.set(slot, stays);
    if (stays) members.insert(slot);
  }
  for (const Slot start : {0, 1, 63, 64, 130, 199, 200, 256, 999}) {
    std::vector<Slot> expected(members.lower_bound(start), members.end());
    expected.insert(expected.end(), members.begin(), members.lower_bound(start));
    std::vector<Slot> seen;
    const auto refuse = [&](Slot slot) {
      seen.push_back(slot);
      return false;
    };
    CHECK(set.find_from(start, refuse) == kNoSlot);
    CHECK(seen == expected);
    CHECK(set.find_from(start, [](Slot /*slot*/) { return true; }) == expected.front());
  }
  CHECK(SlotSet().find_from(0, [](Slot /*slot*/) { return true; }) == kNoSlot);
}

TEST_CASE("node tallies agree with an array, asked for one node, for few or for all") {
  Random random(3);
  NodeTallies tallies;
  std::vector<int> expected(300);
  for (int step = 0; step < 2000; ++step) {
    const auto slot = static_cast<Slot>(random.below(250));
    int& pods = expected[static_cast<size_t>(slot)];
    const int change = pods > 0 && random.below(3) > 0 ? -1 : +1;
    pods += change;
    REQUIRE(tallies.add(slot, {change, change}).all == pods);
  }
  std::vector<Slot> slots{kNoSlot};
  std::vector<int> wanted{0};
  std::vector<int> scratch;
  for (Slot slot = 299; slot >= 0; --slot) {
    slots.push_back(slot);
    wanted.push_back(expected[static_cast<size_t>(slot)]);
    REQUIRE(tallies.on(slot).live == wanted.back());
    std::vector<int> live;
    tallies.on_each(&Tally::live, slots, live, scratch);
    REQUIRE(live == wanted);
  }
  CHECK(scratch == std::vector<int>(scratch.size()));
}

TEST_CASE_FIXTURE(ThreeNodes, "simulated pods take room and are listed, until they are reverted") {
  snapshot.bind({0}, {{10}, kApp});
  for (const int pod : {21, 22, 23}) snapshot.try_placing(0, {{pod}, kApp});
  CHECK(pods_on(0) == std::vector{10, 21, 22, 23});
  CHECK(find_node(snapshot, {.workload = kApp}, 0) == 1);
  snapshot.try_removing_node(0);
  CHECK(snapshot.spread().tally(catalog.rules().of(kApp).own_by_node, 0, 0, kShape).live == 0);

  snapshot.revert_to(1);
  CHECK(pods_on(0) == std::vector{10, 21});
  CHECK(snapshot.spread().tally(catalog.rules().of(kApp).own_by_node, 0, 0, kShape).live == 2);
  snapshot.revert_to(0);
  CHECK_FALSE(snapshot.has_simulated_pods(0));
  CHECK(snapshot.free(0).cpu() == 3000);
}

TEST_CASE_FIXTURE(ThreeNodes,
                  "a memo stays valid through simulations, and until its node or the node's pods change") {
  NodeMemo<int> memo(snapshot, false);
  CHECK(memo.find(0) == nullptr);
  for (const Slot slot : {0, 1, 2}) memo.note(slot, 7);
  snapshot.try_placing(0, {{1}, kApp});
  snapshot.revert_to(0);
  snapshot.bind({1}, {{2}, kApp});
  snapshot.set_node({.id = {2}, .group = kPool, .shape = kShape});
  CHECK(*memo.find(0) == 7);
  CHECK(memo.find(1) == nullptr);
  CHECK(memo.find(2) == nullptr);

  snapshot.remove_node({0});
  CHECK(memo.find(snapshot.try_adding_node(kPool, Catalog::template_shape(kPool), catalog.room(kPool))) ==
        nullptr);
}

TEST_CASE_FIXTURE(ThreeNodes, "workloads are in one equivalence class if they ask the same of a node") {
  CHECK(catalog.equivalence_class(kApp) == catalog.equivalence_class(kUrgent));
  CHECK(catalog.equivalence_class(kApp) != catalog.equivalence_class(kLargeAndUrgent));
}

TEST_CASE_FIXTURE(ThreeNodes, "a hint that is given to a simulated copy stays with the bound pod") {
  snapshot.bind({0}, {{10}, kApp});
  snapshot.try_placing(1, snapshot[0].pods.front());
  std::vector<PodInfo> copies;
  snapshot.list_pods(1, copies);
  copies.front().hint = {2};
  snapshot.set_hint(copies.front());
  snapshot.revert_to(0);
  CHECK(snapshot[0].pods.front().hint == MachineId{2});
}

TEST_CASE_FIXTURE(ThreeNodes, "preemption's costs follow the nodes, and the pod that asks") {
  for (int pod = 0; pod < 12; ++pod) snapshot.bind({pod / 4}, {{pod}, pod < 2 ? kUrgent : kApp});
  Preemptor preemptor(catalog, snapshot, false);
  CHECK(preemptor.plan({.workload = kUrgent}).victims == std::vector<PodId>{{3}});
  CHECK(preemptor.plan({.workload = kApp}).slot == kNoSlot);
  CHECK(preemptor.plan({.workload = kLargeAndUrgent}).victims == std::vector<PodId>{{5}, {6}, {7}});
  snapshot.set_terminating({2}, {8});
  CHECK(preemptor.plan({.workload = kLargeAndUrgent}).victims == std::vector<PodId>{{10}, {11}});
}

TEST_CASE("two nodes of one group are scheduled by their own shapes") {
  const Catalog plain = small_catalog();
  ShapeSpec small{.node = plain.spec(kPool).node, .offering = {"b"}};
  small.node.allocatable["cpu"] = Quantity::whole(2);
  std::vector<WorkloadSpec> workloads = plain.workloads();
  workloads[kApp.index()].node_selector = {{std::string(kZoneLabel), "b"}};
  const Catalog catalog(plain.groups(), workloads, {small});

  ClusterSnapshot snapshot(catalog, true);
  snapshot.set_node({.id = {0}, .group = kPool, .shape = kShape, .status = {.ready = true}});
  // A cache can learn of a pod before its node.
  snapshot.bind({1}, {{10}, kUrgent});
  snapshot.set_node({.id = {1}, .group = kPool, .shape = {1}, .status = {.ready = true}});
  CHECK(snapshot.free(1).cpu() == 1000);

  NodeScorer scorer(catalog, snapshot, SchedulerProfile::kBinPacking, Random(1), false);
  CHECK(scorer.pick({.workload = kApp}) == 1);
  CHECK(scorer.pick({.workload = kLargeAndUrgent}) == 0);
  CHECK_FALSE(fits(snapshot, {.workload = kLargeAndUrgent}, 1));
  // A simulated node comes from the group's template, which is not in that zone.
  const Slot simulated = snapshot.try_adding_node(kPool, Catalog::template_shape(kPool), catalog.room(kPool));
  CHECK_FALSE(fits(snapshot, {.workload = kApp}, simulated));
  CHECK(fits(snapshot, {.workload = kLargeAndUrgent}, simulated));
}

TEST_CASE_FIXTURE(ThreeNodes, "replicas go pending first, then unready, then crowded, then young") {
  Replicas replicas;
  const auto add = [&](int id, Slot slot, bool ready, Time since) {
    const bool bound = slot != kNoSlot;
    if (bound) snapshot.bind({slot}, {{id}, kApp});
    replicas.set({.id = {id}, .ready_changed = since, .bound = bound, .running = bound, .ready = ready},
                 slot);
  };
  add(1, 0, true, 0s);
  add(2, 1, true, 50min);
  add(3, 2, true, 0s);
  add(4, 2, false, 0s);
  add(5, kNoSlot, false, 0s);
  Random ties(1);
  CHECK(replicas.first_to_go(5, kApp, snapshot.spread(), 1h, ties) ==
        std::vector<PodId>{{5}, {4}, {3}, {2}, {1}});
  CHECK(replicas.ready() == 3);
  CHECK(replicas.ready_by(10min) == 2);

  for (const int id : {2, 5}) replicas.erase({id});
  CHECK(replicas.size() == 3);
  CHECK(replicas.newest() == PodId{4});
  CHECK(replicas.first_to_go(3, kApp, snapshot.spread(), 1h, ties) == std::vector<PodId>{{4}, {3}, {1}});
}

}  // namespace
}  // namespace scalerace::cluster
