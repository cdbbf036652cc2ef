#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"
#include "models/hpa/decisions.h"
#include "models/hpa/settings.h"
#include "models/mcm/settings.h"
#include "reports/html/activity/activity.h"
#include "reports/html/activity/recorder.h"
#include "reports/html/figures/chain.h"
#include "reports/html/pages.h"
#include "tests/reports/html/occurrences.h"
#include "trace/narration.h"

namespace scalerace::html {
namespace {

constexpr GroupId kFirstGroup{0};

// A run whose records and series are written by hand.
class HandMadeRun {
 public:
  HandMadeRun(const Names& names, Duration duration)
      : recorder_(Scenario{{.duration = duration, .groups = std::vector<NodeGroupSpec>(names.groups.size())}},
                  names) {
    result_.scenario.duration = duration;
  }

  Record add(Time at, Actor actor, Payload what, Causes causes = {}) {
    Record record{RecordId::at(records_++), at, actor, causes, std::move(what)};
    recorder_.on_record(record);
    return record;
  }
  Record request(Time asked, Time sent, Time reply, Status status = Status::kOk) {
    return add(reply, mcm::kManager,
               record::Request{.method = Method::kUpdate,
                               .group = kFirstGroup,
                               .asked = asked,
                               .sent = sent,
                               .served = sent,
                               .committed = true,
                               .status = status});
  }
  void series(std::string name, StepSeries steps) {
    result_.run.judgement.series.push_back({std::move(name), std::move(steps)});
  }
  const Violation& violation(const std::vector<Record>& causes,
                             CheckKind check = CheckKind::kDoubleScaleDown) {
    Violation made{check, causes.back().at, activity().names.groups.front(), "twice"};
    for (const Record& cause : causes) made.causes.push_back({cause, narrate(cause, activity().names)});
    return result_.run.judgement.violations.emplace_back(std::move(made));
  }

  void warn(std::string warning) { result_.scenario.warnings.push_back(std::move(warning)); }

  const Activity& activity() const { return recorder_.activity(); }
  RunView view() const { return {result_.run.judgement, activity(), {}}; }
  std::string page(const reports::Document& report = {}) const {
    return run_page(result_, activity(), report);
  }

 private:
  Recorder recorder_;
  SingleResult result_;
  size_t records_ = 0;
};

TEST_CASE("a request is a bar from its wait for a token, through its commit, to its reply") {
  HandMadeRun run({{"z3"}}, 100s);
  run.request(10s, 30s, 40s, Status::kTimeout);
  const std::string page = run.page();
  CHECK(occurrences_in(page, "class='wait' x1='10%' y1='6' x2='30%'") == 1);
  CHECK(occurrences_in(page, "class='flight write' x1='30%' y1='6' x2='40%'") == 1);
  CHECK(occurrences_in(page, "href='#notch' class='commit' x='30%'") == 1);
  CHECK(occurrences_in(page, "href='#cross' class='bad' x='40%'") == 1);
  CHECK(occurrences_in(page, "1 request, 1 waited for the rate limiter (up to 20s), 1 failed") == 1);
}

TEST_CASE("answers that a healthy cluster gives are named, and are not drawn as errors") {
  HandMadeRun run({{"z3"}}, 100s);
  for (const Status status : {Status::kConflict, Status::kRefused, Status::kNotFound})
    run.add(10s, mcm::kManager, record::Request{.method = Method::kUpdate, .status = status});
  const std::string page = run.page();
  CHECK(
      occurrences_in(
          page,
          "3 requests, 1 failed with a conflict (409), 1 eviction held back by a disruption budget, 1 found "
          "no such object") == 1);
  CHECK(occurrences_in(page, "Grey crosses are") == 1);
  CHECK(occurrences_in(page, "href='#cross' class='bad'") == 0);
}

TEST_CASE("an HPA's write is told once, with its reason") {
  HandMadeRun run({{}, {"web"}}, 100s);
  const WorkloadId web{0};
  run.add(10s, hpa::kActor,
          hpa::HpaSynced{.workload = web, .current = 9, .recommended = 10, .desired = 10, .ratio = 110});
  run.add(11s, hpa::kActor, record::ReplicasChanged{web, 9, 10});
  run.add(12s, hpa::kActor, record::ReplicasChanged{web, 4, 10});
  const std::string page = run.page();
  CHECK(occurrences_in(page, "replicas of web from 9 to 10: the metric is at 110%") == 1);
  CHECK(occurrences_in(page, "from 4 to 10; it had decided to take web from 9 to 10") == 1);
}

TEST_CASE("a load that changes has a chart") {
  HandMadeRun run({{}, {"web"}}, 100s);
  run.series("workloads.web.replicas", {{0s, 1}});
  run.add(0s, actors::kOperator, record::LoadChanged{WorkloadId{0}, 500, 7});
  run.add(50s, actors::kOperator, record::LoadChanged{WorkloadId{0}, 1500, 7});
  const std::string page = run.page();
  CHECK(occurrences_in(page, "d='M0 500H50000V1500H100000'") == 1);
  CHECK(occurrences_in(page, "CPU of all pods, in millicores") == 1);
  CHECK(occurrences_in(page, "memory of all pods") == 0);
}

TEST_CASE("a fault is the scenario's, not an operator's") {
  HandMadeRun run({{"z3"}}, 100s);
  run.violation({run.add(10s, actors::kOperator, record::EventBegan{.kind = EventKind::kHang})});
  CHECK(occurrences_in(run.page(), "<td class='who'>scenario<") == 1);
  CHECK(occurrences_in(run.page(), "operator") == 0);
}

TEST_CASE("a flood of requests is counted in full, and the one lost reply in it is kept") {
  HandMadeRun run({{"z3"}}, 1h);
  for (int index = 0; index < 5000; ++index) {
    run.request(index * 1ms, index * 1ms, index * 1ms, index == 777 ? Status::kServerError : Status::kOk);
  }
  const LaneContent content = lane_content(run.activity(), mcm::kManager, {0s, 1h});
  CHECK(content.traffic.requests == 5000);
  CHECK(content.requests.size() < 200);
  CHECK(content.requests.front()->at == 777ms);
  CHECK(occurrences_in(run.page(), fmt::format("Folded: {} requests", 5000 - content.requests.size())) == 1);
}

TEST_CASE("loops that end alike fold into one stretch, which a hang or a decision ends") {
  HandMadeRun run({{"z3"}}, 1h);
  for (int loop = 0; loop < 10; ++loop) {
    if (loop == 7) {
      run.add(65s, actors::kOperator,
              record::EventBegan{.kind = EventKind::kHang, .component = autoscaler::kActor});
    }
    run.add(loop * 10s, autoscaler::kActor, autoscaler::LoopStarted{});
    if (loop == 4)
      run.add(loop * 10s, autoscaler::kActor, record::ScaleDownStarted{kFirstGroup, MachineId{0}});
    run.add(loop * 10s + 1s, autoscaler::kActor, autoscaler::LoopEnded{{}, autoscaler::LoopExit::kCompleted});
  }
  std::string stretches;
  for (const LoopStretch& each : run.activity().loops.at(autoscaler::kActor))
    stretches += fmt::format("{}{} ", each.loops, each.idle ? "i" : "");
  CHECK(stretches == "4i 1 2i 3i ");
}

TEST_CASE("a fault's band ends when its count is spent, or else with the run") {
  HandMadeRun run({{"z3"}}, 100s);
  const record::EventBegan fault{.kind = EventKind::kApiFault, .until = kNever};
  const Record spent = run.add(10s, actors::kOperator, fault);
  run.add(25s, actors::kOperator, record::EventEnded{spent.id});
  run.add(60s, actors::kOperator, fault);
  const std::string page = run.page();
  CHECK(occurrences_in(page, "class='band' x='10%' y='0' width='15%'") == 1);
  CHECK(occurrences_in(page, "class='band' x='60%' y='0' width='40%'") == 1);
}

TEST_CASE("a belief stands beside the truth of its moment") {
  HandMadeRun run({{"z3"}}, 100s);
  run.series("nodeGroups.z3.target", {{0s, 6}, {20s, 3}});
  run.series("nodeGroups.z3.readyNodes", {{0s, 6}});
  for (const int machine : {0, 1, 2}) {
    run.add(10s, mcm::kManager,
            record::MachineChanged{kFirstGroup, MachineId{machine}, MachineChange::kCreated});
  }
  run.add(25s, actors::kCluster, record::NodeChanged{kFirstGroup, MachineId{0}, NodeChange::kReady, true});
  run.add(40s, mcm::kManager, record::MachineDeleting{kFirstGroup, MachineId{1}});
  const Record seen = run.add(
      45s, autoscaler::kActor,
      autoscaler::GroupSeen{.group = kFirstGroup, .target = 6, .ready = 4, .deleted = 2, .upcoming = 3});
  const RunView view = run.view();
  CHECK(correction(beliefs_in(seen, 20s, view)).empty());
  CHECK(correction(beliefs_in(seen, 30s, view)) == "in truth: target 3, 2 nodes on the way");
  CHECK(correction(beliefs_in(seen, 45s, view)) == "in truth: target 3, 1 node on the way");
}

TEST_CASE("arrows follow the direct causes, and a step far back does not crowd the rest") {
  HandMadeRun run({{"z3"}}, 1h);
  const Record scaled =
      run.add(15s, actors::kOperator, record::EventBegan{.kind = EventKind::kResize, .group = kFirstGroup});
  const Record first =
      run.add(600s, autoscaler::kActor, record::TargetChanged{kFirstGroup, 6, 3}, {scaled.id});
  const Record untold = run.add(601s, autoscaler::kActor, autoscaler::LoopStarted{});
  const Record second = run.add(660s, autoscaler::kActor, record::TargetChanged{kFirstGroup, 3, 0},
                                {first.id, untold.id, scaled.id});
  const Violation& violation = run.violation({scaled, first, second});
  const TimeAxis axis = incident_axis(violation, run.view());
  CHECK(axis.from == 595s);
  CHECK(axis.to == 672s);
  const std::string page = run.page();
  CHECK(occurrences_in(page, "<line class='arrow tip'") == 2);
  // Its time is on the axis's clock, not counted back from the figure's edge.
  CHECK(occurrences_in(page, "\u2190 </span><span class='quiet'>15s scenario:") == 1);
}

TEST_CASE("a write has one belief, in every figure and table") {
  HandMadeRun run({{"z3"}}, 100s);
  run.series("nodeGroups.z3.target", {{0s, 6}, {20s, 3}, {30s, 0}});
  const Record first = run.add(20s, autoscaler::kActor, record::TargetChanged{kFirstGroup, 6, 3});
  run.add(29s, autoscaler::kActor, autoscaler::GroupSeen{.group = kFirstGroup, .target = 3});
  const Record second = run.add(30s, autoscaler::kActor, record::TargetChanged{kFirstGroup, 3, 0});
  run.violation({first, second});
  run.violation({first, second}, CheckKind::kBelowMinSize);
  const std::string page = run.page();
  // Under each of the two close-ups, and in the table of changes.
  CHECK(occurrences_in(page, "<td class='belief'><span") == 3);
  CHECK(occurrences_in(page, "<td class='belief'><span class='mistaken'>not yet subtracted</span></td>") ==
        3);
}

TEST_CASE("many brief faults are not drawn as one long fault") {
  HandMadeRun run({{"z3"}}, 10'000s);
  for (Time at = 0s; at < 10'000s; at += 10s)
    run.add(at, actors::kOperator, record::EventBegan{.kind = EventKind::kApiFault, .until = at + 1s});
  const std::string page = run.page();
  CHECK(occurrences_in(page, "and 999 more like it; 300 are drawn") == 1);
  CHECK(occurrences_in(page, "<rect class='fault'") == 300);
  CHECK(occurrences_in(page, "width='0.01%' height='5'") == 300);
}

TEST_CASE("the steps stand in the order of their numbers, and the lanes are folded away below them") {
  HandMadeRun run({{"z3"}}, 100s);
  run.violation({run.request(1s, 2s, 3s),
                 run.add(10s, autoscaler::kActor, record::TargetChanged{kFirstGroup, 6, 3}),
                 run.request(11s, 12s, 13s)});
  const std::string page = run.page();
  const std::vector places{page.find("title='Step 1,"),     page.find("title='Step 2,"),
                           page.find("title='Step 3,"),     page.find("<details class='lanes'>"),
                           page.find("<div class='lane'>"), page.find("</figure>")};
  CHECK(std::ranges::is_sorted(places));
}

TEST_CASE("idle groups are counted, and many busy workloads are summed and folded") {
  Names names;
  for (int index = 0; index < 441; ++index) names.groups.push_back(fmt::format("g{}", index));
  for (int index = 0; index < 200; ++index) names.workloads.push_back(fmt::format("w{}", index));
  HandMadeRun run(names, 100s);
  for (const std::string& group : names.groups) {
    run.series("nodeGroups." + group + ".target",
               group == "g300" ? StepSeries{{0s, 1}, {5s, 2}} : StepSeries{{0s, 1}});
  }
  for (const std::string& workload : names.workloads)
    run.series("workloads." + workload + ".replicas", {{0s, 1}, {50s, 3}});
  const std::string page = run.page();
  CHECK(occurrences_in(page, "class='chart' data-name='g") == 1);
  CHECK(occurrences_in(page, "class='chart' data-name='g300'") == 1);
  CHECK(occurrences_in(page, "440 node groups that never changed") == 1);
  CHECK(occurrences_in(page, "d='M0 200H50000V600H100000'") == 1);
  CHECK(occurrences_in(page, "class='chart' data-name='w") == 16);
  CHECK(occurrences_in(page, "184 workloads that changed less") == 1);
}

// More steps than a chart has room for, going up and down.
StepSeries restless_day() {
  StepSeries steps;
  for (int step = 0; step < 8640; ++step) steps.push_back({step * 10s, 500 + (step * 37 % 500)});
  return steps;
}

TEST_CASE("a day that fills every chart and lane, in three close-ups too, stays under 5 MB") {
  Names names;
  for (int index = 0; index < 20; ++index) {
    names.groups.push_back(fmt::format("general-purpose-z{}", index));
    names.workloads.push_back(fmt::format("checkout-service-{}", index));
  }
  HandMadeRun run(names, 24h);
  for (const std::string& group : names.groups) {
    for (const char* measure : {".target", ".readyNodes"})
      run.series("nodeGroups." + group + measure, restless_day());
  }
  for (const std::string& workload : names.workloads) {
    for (const char* measure : {".replicas", ".readyPods", ".pendingPods"})
      run.series("workloads." + workload + measure, restless_day());
  }
  std::vector<Record> writes;
  for (Time at = 1min; at < 24h; at += 2min) {
    for (const Actor actor :
         std::vector<Actor>{hpa::kActor, autoscaler::kActor, mcm::kManager, mcm::kMachineController}) {
      run.add(at, actor,
              record::Request{.method = Method::kUpdate,
                              .group = kFirstGroup,
                              .asked = at - 9s,
                              .sent = at - 1s,
                              .served = at,
                              .committed = true});
      writes.push_back(run.add(at, actor, record::TargetChanged{kFirstGroup, 6, 3}));
    }
  }
  for (const CheckKind check : all_of<CheckKind>()) run.violation({writes.front(), writes.back()}, check);
  const std::string page = run.page();
  CHECK(occurrences_in(page, "Folded: ") == 4);
  CHECK(occurrences_in(page, "close steps are folded") >= 34);
  CHECK(page.size() < 5'000'000);
}

TEST_CASE("every verdict, the ignored placement rules and the warnings come before the figures") {
  reports::Document report;
  report.verdict("First verdict", reports::Tone::kGood);
  report.list("Not modelled", {{"podAffinity", reports::Tone::kWarning}});
  report.heading("Metrics");
  report.list("Assumptions", {"a boot time"});
  report.verdict("Second verdict", reports::Tone::kBad);
  HandMadeRun run({}, 0s);
  run.warn("had no effect");
  const std::string page = run.page(report);
  for (const char* text : {"First verdict", "podAffinity", "Second verdict", "had no effect"})
    CHECK(page.find(text) < page.find("<figure"));
  CHECK(page.find("a boot time") > page.find("<figure"));
}

TEST_CASE("the report's verdict comes before the figures, and its drawings of characters are left out") {
  reports::Document report;
  report.verdict("All <well>.", reports::Tone::kGood);
  report.heading("Metrics");
  report.mermaid("sequenceDiagram");
  report.table({{{"", reports::Align::kFixedWidth}}, {{"#####"}}});
  const std::string page = HandMadeRun({}, 0s).page(report);
  CHECK(page.find("All &lt;well&gt;.") < page.find("<figure"));
  CHECK(page.find("<figure") < page.find("<h3>Metrics"));
  CHECK(occurrences_in(page, "sequenceDiagram") + occurrences_in(page, "#####") +
            occurrences_in(page, "nan%") ==
        0);
}

}  // namespace
}  // namespace scalerace::html
