#include <doctest/doctest.h>

#include <algorithm>

#include "import/load.h"
#include "running/simulation.h"

// The ways of handing a removal from the autoscaler to MCM.
namespace scalerace::mcm {
namespace {

class WithProtocol : public Policy {
 public:
  explicit WithProtocol(RemovalProtocol protocol) : protocol_(protocol) {}
  std::optional<RemovalProtocol> removal_protocol() override { return protocol_; }

 private:
  RemovalProtocol protocol_;
};

// The autoscaler removes one idle node of four.
struct Removal : Observer {
  explicit Removal(RemovalProtocol protocol, const std::string& events = "") {
    const Simulation simulation(ScenarioSource::from_text(R"(
duration: 10m
autoscaler: {version: 1.30.1, flags: {scale-down-unneeded-time: 30s}}
mcm: {version: 0.55.1}
nodeGroups: [{name: a, min: 1, max: 4, size: 4, node: {cpu: 2, memory: 8Gi}}]
workloads: [{name: web, replicas: 3, requests: {cpu: 1500m}}]
events: [)" + events + "]")
                                    .scenario());
    simulation.run({"test", [=] { return std::make_unique<WithProtocol>(protocol); }},
                   {.seed = 1, .observers = {this}});
  }

  void on_record(const Record& one) override {
    if (const auto* target = one.as<record::TargetChanged>()) targets.push_back(target->to);
    if (const auto* machine = one.as<record::MachineChanged>()) changes.push_back(machine->change);
  }
  int64_t count(MachineChange change) const { return std::ranges::count(changes, change); }
  // Whether both happened, and `first` before `second`.
  bool in_order(MachineChange first, MachineChange second) const {
    return std::find(std::ranges::find(changes, first), changes.end(), second) != changes.end();
  }

  std::vector<int> targets;
  std::vector<MachineChange> changes;
};

using enum MachineChange;

TEST_CASE("marks record no name") {
  const Removal run({});
  CHECK(run.targets == std::vector{4, 3});
  CHECK(run.in_order(kMarked, kGone));
  CHECK(run.count(kRecorded) == 0);
}

TEST_CASE("with Gardener's ledger MCM marks the machine, and forgets it before it is gone") {
  const Removal run({.ledger = true});
  CHECK(run.in_order(kRecorded, kMarked));
  CHECK(run.in_order(kForgotten, kGone));
}

TEST_CASE("keepUntilGone forgets a name only after its machine is gone") {
  CHECK(Removal({.ledger = true, .keep_until_gone = true}).in_order(kGone, kForgotten));
}

TEST_CASE("removeRecorded deletes a machine without marking it") {
  const Removal run({.ledger = true, .remove_recorded = true});
  CHECK(run.in_order(kRecorded, kGone));
  CHECK(run.count(kMarked) == 0);
}

TEST_CASE("recordOwnRemovals records a machine that MCM picks itself") {
  const std::string resize = "{at: 1s, do: resize, nodeGroup: a, size: 3}";
  CHECK(Removal({.ledger = true, .remove_recorded = true}, resize).count(kRecorded) == 0);
  CHECK(Removal({.ledger = true, .remove_recorded = true, .record_own_removals = true}, resize)
            .count(kRecorded) == 1);
}

TEST_CASE("after a lost reply marks subtract twice, and a ledger that keeps its names subtracts once") {
  const std::string lost_reply =
      "{at: 1s, do: api-fault, client: autoscaler, resource: machinedeployments, verb: write, "
      "mode: lost-reply, count: 1}";
  CHECK(std::ranges::min(Removal({}, lost_reply).targets) == 2);
  CHECK(Removal({.ledger = true, .keep_until_gone = true}, lost_reply).targets == std::vector{4, 3});
}

TEST_CASE("every combination of the ledger's switches removes exactly the idle node") {
  for (unsigned bits = 0; bits < 32; ++bits) {
    CAPTURE(bits);
    const auto on = [&](unsigned bit) { return (bits >> bit & 1U) != 0; };
    const Removal run({true, on(0), on(1), on(2), on(3), on(4)});
    CHECK(run.targets == std::vector{4, 3});
    CHECK(run.count(kGone) == 1);
  }
}

}  // namespace
}  // namespace scalerace::mcm
