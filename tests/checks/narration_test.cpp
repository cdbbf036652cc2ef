#include <doctest/doctest.h>

#include <set>
#include <string>
#include <utility>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"
#include "models/hpa/decisions.h"
#include "models/hpa/settings.h"
#include "models/mcm/decisions.h"
#include "models/mcm/settings.h"
#include "tests/checks/staged_run.h"
#include "trace/narration.h"

namespace scalerace::testing {
namespace {

const Names kNames{{"a", "b"}, {"web", "agent"}};

template <class... T>
std::vector<Record> one_of_each() {
  return {Record{.what = T{}}...};
}

TEST_CASE("every kind of record has words of its own, even without its ids") {
  std::set<std::string> sentences;
  using namespace record;
  using namespace autoscaler;
  const std::vector<Record> all =
      one_of_each<EventBegan, EventEnded, LoadChanged, Request, KeyQueued, TargetChanged, RolloutEnded,
                  MachineChanged, MachineDeleting, NodeChanged, PodChanged, VolumeChanged, VolumeAwaited,
                  ReplicasChanged, ScaleDownStarted, ScaleDownEnded, RemovalRequested, RemovalEnded,
                  LoopStarted, LoopEnded, PendingSeen, GroupSeen, PendingJudged, ScaleUpPlanned,
                  ScaleUpChanged, NodeJudged, ScaleDownHeld, mcm::MachineSetResized, mcm::MachineSetActed,
                  mcm::MachineSetFrozen, hpa::HpaSynced>();
  for (const Record& one : all) sentences.insert(narrate(one, kNames));
  CHECK(sentences.size() == all.size());
  CHECK(!sentences.contains(""));
}

TEST_CASE("a sentence tells durations, and what the caller could not know") {
  const record::Request write{
      Resource::kMachineDeployments, Method::kUpdate, kA, {}, 10s, 11s, 11s, true, Status::kTimeout};
  const Record lost{.at = 45s, .what = write};
  CHECK(
      narrate(lost, kNames) ==
      "its MachineDeployment update for a committed, but the reply timed out after 34s, having waited 1s for "
      "its own rate limiter");
  CHECK(weight_of(lost) == Weight::kKeyStep);
  CHECK(weight_of({.what = record::Request{}}) == Weight::kNoise);
}

TEST_CASE("like records are told as one") {
  std::vector<Record> records;
  records.reserve(6);
  for (int machine = 0; machine < 6; ++machine) {
    records.push_back({.what = record::MachineDeleting{kA, {machine}, DeletionReason::kSurplus, true, 2}});
  }
  CHECK(alike(records[0], records[5]));
  CHECK(!alike(records[0], {.what = record::MachineDeleting{kB, {6}, DeletionReason::kSurplus, true, 2}}));
  CHECK(narrate(records, kNames) ==
        "began to delete a-m1, a-m2, a-m3 and 3 more (running 12 pods) to meet the lower target");
}

TEST_CASE("a chain finds the earlier write and the fault, folds like records and skips noise") {
  StagedRun run;
  const RecordId old_hang = run.begin(EventKind::kHang, mcm::kMachineController);
  run.at(1min).end(old_hang, EventKind::kHang);
  run.at(9min).begin(EventKind::kHang, hpa::kActor);
  run.begin(EventKind::kHang, mcm::kManager);
  Causes errors{};
  for (const int machine : {0, 1, 2}) {
    errors.at(static_cast<size_t>(machine)) =
        run.emit(record::MachineChanged{kA, {machine}, MachineChange::kCreateError});
  }
  const RecordId loop = run.at(10min).loop();
  const RecordId removal =
      run.emit(record::RemovalRequested{kA, loop, SizeReason::kCreateError, {{0}, {1}, {2}}},
               autoscaler::kActor, errors);
  run.write(3, SizeReason::kCreateError, kA, removal);
  run.at(10min + 10s).remove({0, 1, 2}, SizeReason::kCreateError);

  const std::vector<Narrated>& chain = run.finish(11min).violations.at(0).causes;
  std::string story;
  for (const Narrated& step : chain) story += step.message + "\n";
  REQUIRE(story ==
          "MCM hung, while its Deployment still looked available\n"
          "could not launch a-m1, a-m2 and a-m3: the cloud refused\n"
          "asked to delete a-m1, a-m2 and a-m3 (failed to launch)\n"
          "lowered the target of a from 6 to 3 to remove machines that failed to launch\n"
          "asked to delete a-m1, a-m2 and a-m3 (failed to launch)\n"
          "lowered the target of a from 3 to 0 to remove machines that failed to launch\n");
  CHECK(chain[2].record.causes == Causes{chain[1].record.id});
  CHECK(chain[5].record.causes == Causes{chain[4].record.id, chain[3].record.id});
}

}  // namespace
}  // namespace scalerace::testing
