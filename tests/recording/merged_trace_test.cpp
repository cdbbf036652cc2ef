#include "recording/facts/merged_trace.h"

#include <doctest/doctest.h>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"

namespace scalerace::recording {
namespace {

// Two loops, of which the second repairs the size of `b`.
constexpr const char* kLog = R"(I0102 10:00:00.000000 1 static_autoscaler.go:1] Starting main loop
I0102 10:00:00.100000 1 orchestrator.go:1] Final scale-up plan: [{b 1->3 (max: 6)}]
I0102 10:00:00.100000 1 executor.go:1] Scale-up: setting group b size to 3
I0102 10:00:10.000000 1 static_autoscaler.go:1] Starting main loop
I0102 10:00:10.100000 1 static_autoscaler.go:1] Decreasing size of b, expected=3 current=2 delta=-1
I0102 10:00:10.200000 1 static_autoscaler.go:1] Some node group target size was fixed, skipping the iteration
)";

TEST_CASE("a write belongs to the loop that asked for it, however late it commits") {
  const TemporaryFolder folder;
  const logs::Logs lines = logs::read_logs({.paths = {folder.write("ca.log", kLog)}, .year = 2027});
  const logs::History history(lines);
  const GroupId b{1};
  const auto fact = [](int64_t id, Time at, Time asked, const Payload& what) {
    return Facts::Entry{{{id}, at, autoscaler::kActor, {}, what}, asked};
  };
  const Played played{
      .facts = {fact(70, 15s, 1100ms, record::TargetChanged{b, 1, 3, SizeReason::kScaleUp}),
                fact(80, 16s, 11100ms,
                     record::RemovalRequested{b, {}, SizeReason::kUnneeded, {MachineId{4}}}),
                fact(90, 16s, 11100ms, record::TargetChanged{b, 3, 2, SizeReason::kUnneeded, {}, {80}})},
      .group_objects = {"a", "b"},
      .zero = *lines.start - 1s};

  const std::vector<Record> trace = merged_trace(played, &history, 1min);
  const Record& raise = trace.at(trace.size() - 3);
  CHECK(trace.at(raise.as<record::TargetChanged>()->loop.index()).at == 1s);
  CHECK(trace.at(raise.causes[0].index()).as<autoscaler::ScaleUpPlanned>()->group == b);
  const auto& lowering = *trace.back().as<record::TargetChanged>();
  CHECK(trace.at(lowering.loop.index()).at == 11s);
  // The machine was only marked from before, so it is no double scale-down.
  CHECK(lowering.reason == SizeReason::kSizeRepair);
  CHECK(trace.at(lowering.removal.index()).as<record::RemovalRequested>()->machines.empty());
}

}  // namespace
}  // namespace scalerace::recording
