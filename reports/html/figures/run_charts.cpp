#include "reports/html/figures/run_charts.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "input/words.h"
#include "reports/html/drawing/step_chart.h"
#include "reports/html/figures/load_charts.h"

namespace scalerace::html {
namespace {

// Of each kind: node groups, and workloads.
constexpr size_t kOpenCharts = 4;
constexpr size_t kFoldedCharts = 12;
constexpr size_t kIncidentCharts = 2;
constexpr int kFoldedChartColumns = 250;

struct Measure {
  const char* field;
  const char* name;
  const char* style;
};

// What differs between the charts of node groups and of workloads.
template <class SubjectId>
struct ChartKind;

template <>
struct ChartKind<GroupId> {
  static constexpr std::string_view kNoun = "node group";
  static constexpr std::array kMeasures{Measure{"target", "target", "wanted"},
                                        Measure{"readyNodes", "Ready nodes", "ready filled"}};
  static const std::vector<std::string>& names(const RunView& run) { return run.names().groups; }
  static GroupId subject_of(const Record& record) { return group_of(record); }
  static std::vector<StepChart> inputs(const RunView& /*run*/, GroupId /*group*/) { return {}; }
  static std::vector<ChartLine> beliefs(const RunView& run, GroupId group) {
    const BelievedSeries& target = run.activity().groups[group.index()].seen_target;
    return {{fmt::format("target, as {} saw it", target.actor->title), "believed", target.steps}};
  }
};

template <>
struct ChartKind<WorkloadId> {
  static constexpr std::string_view kNoun = "workload";
  static constexpr std::array kMeasures{Measure{"replicas", "replicas", "wanted"},
                                        Measure{"pendingPods", "pending pods", "pending filled"},
                                        Measure{"readyPods", "Ready pods", "ready filled"}};
  static const std::vector<std::string>& names(const RunView& run) { return run.names().workloads; }
  static WorkloadId subject_of(const Record& record) { return workload_of(record); }
  static std::vector<StepChart> inputs(const RunView& run, WorkloadId workload) {
    return load_charts(run, workload);
  }
  static std::vector<ChartLine> beliefs(const RunView& run, WorkloadId workload) {
    const WorkloadHistory& history = run.activity().workloads[workload.index()];
    const BelievedSeries& pending = history.seen_pending;
    const BelievedSeries& asked = history.recommended;
    return {{fmt::format("pending, as {} saw it", pending.actor->title), "believed", pending.steps},
            {fmt::format("what {}'s metrics ask for", asked.actor->title), "believed asked", asked.steps}};
  }
};

template <class SubjectId>
struct RankedSubject {
  SubjectId id;
  int involvement = 0;  // 2 as a violation's subject, 1 among its causes
  bool observed = false;
  int64_t changes = 0;

  bool matters() const { return involvement > 0 || observed || changes > 0; }
};

// Those that have a series, the most important first.
template <class SubjectId>
std::vector<RankedSubject<SubjectId>> rank_subjects(const RunView& run, std::span<const Violation> violations,
                                                    const TimeAxis& axis) {
  using Kind = ChartKind<SubjectId>;
  std::set<std::string_view> violators;
  std::set<SubjectId> among_causes;
  for (const Violation& violation : violations) {
    violators.insert(violation.subject);
    for (const Narrated& cause : violation.causes) among_causes.insert(Kind::subject_of(cause.record));
  }
  std::vector<RankedSubject<SubjectId>> ranked;
  for (size_t index = 0; index < Kind::names(run).size(); ++index) {
    RankedSubject<SubjectId> subject{SubjectId::at(index)};
    subject.involvement = violators.contains(Kind::names(run)[index]) ? 2 : among_causes.count(subject.id);
    bool known = false;
    for (const Measure& measure : Kind::kMeasures) {
      const StepSeries& steps = run.series(subject.id, measure.field);
      known = known || !steps.empty();
      subject.observed = subject.observed || !run.observed(subject.id, measure.field).empty();
      subject.changes += changes_within(steps, axis);
    }
    if (known) ranked.push_back(subject);
  }
  std::ranges::sort(ranked, std::greater(), [](const auto& each) {
    return std::tuple(each.involvement, each.observed, each.changes, -each.id.value);
  });
  return ranked;
}

template <class SubjectId>
StepChart subject_chart(const RunView& run, SubjectId subject) {
  using Kind = ChartKind<SubjectId>;
  StepChart chart{run.names().of(subject), std::string(Kind::kNoun)};
  for (const Measure& measure : Kind::kMeasures) {
    const StepSeries& steps = run.series(subject, measure.field);
    chart.lines.push_back({measure.name, measure.style, steps, chart.lines.empty()});
  }
  for (ChartLine& belief : Kind::beliefs(run, subject)) chart.lines.push_back(std::move(belief));
  for (const Measure& measure : Kind::kMeasures) {
    chart.lines.push_back({fmt::format("{}, observed", measure.name),
                           fmt::format("{} observed", measure.style), run.observed(subject, measure.field)});
  }
  return chart;
}

template <class SubjectId>
Markup draw_inputs(const RunView& run, SubjectId subject) {
  Markup charts;
  for (StepChart& chart : ChartKind<SubjectId>::inputs(run, subject)) {
    chart.columns = kFoldedChartColumns;
    charts.add("{}", draw_chart(chart, run.whole()));
  }
  return charts;
}

StepSeries sum_of_series(const std::vector<const StepSeries*>& all) {
  StepSeries differences;
  for (const StepSeries* series : all) {
    int64_t previous = 0;
    for (const Step& step : *series)
      differences.push_back({step.at, step.value - std::exchange(previous, step.value)});
  }
  std::ranges::sort(differences, {}, &Step::at);
  StepSeries sum;
  for (const Step& step : differences) {
    if (sum.empty() || sum.back().at != step.at) sum.push_back({step.at, sum.empty() ? 0 : sum.back().value});
    sum.back().value += step.value;
  }
  return sum;
}

template <class SubjectId>
StepChart total_chart(const RunView& run, const std::vector<RankedSubject<SubjectId>>& subjects) {
  using Kind = ChartKind<SubjectId>;
  StepChart chart{"All " + count_of(std::ssize(subjects), Kind::kNoun), "summed"};
  for (const Measure& measure : Kind::kMeasures) {
    std::vector<const StepSeries*> all;
    all.reserve(subjects.size());
    for (const auto& subject : subjects) all.push_back(&run.series(subject.id, measure.field));
    chart.lines.push_back({measure.name, measure.style, sum_of_series(all), chart.lines.empty()});
  }
  return chart;
}

template <class SubjectId>
Markup charts_of_kind(const RunView& run) {
  constexpr std::string_view kNoun = ChartKind<SubjectId>::kNoun;
  const auto ranked = rank_subjects<SubjectId>(run, run.judgement().violations, run.whole());
  if (ranked.empty()) return {};
  const auto lively = std::max<size_t>(1, std::ranges::count_if(ranked, &RankedSubject<SubjectId>::matters));
  const size_t drawn = std::min(lively, kOpenCharts + kFoldedCharts);
  Markup charts;
  Markup folded;
  if (lively > kOpenCharts) charts.add("{}", draw_chart(total_chart(run, ranked), run.whole()));
  for (size_t index = 0; index < drawn; ++index) {
    StepChart chart = subject_chart(run, ranked[index].id);
    if (index >= kOpenCharts) chart.columns = kFoldedChartColumns;
    (index < kOpenCharts ? charts : folded).add("{}", draw_chart(chart, run.whole()));
    if (index < kOpenCharts) charts.add("{}", draw_inputs(run, ranked[index].id));
  }
  if (!folded.empty()) {
    charts.add("<details><summary>{}</summary>{}</details>",
               count_of(static_cast<int64_t>(drawn - kOpenCharts), fmt::format("more {}", kNoun)), folded);
  }
  std::vector<std::string> left_out;
  const auto leave_out = [&](size_t count, std::string_view why) {
    if (count > 0)
      left_out.push_back(fmt::format("{} {}", count_of(static_cast<int64_t>(count), kNoun), why));
  };
  leave_out(lively - drawn, "that changed less (part of the sum)");
  leave_out(ranked.size() - lively, "that never changed");
  if (!left_out.empty()) charts.add("<p class='folded'>Not drawn: {}.</p>", list_of(left_out));
  return charts;
}

template <class SubjectId>
Markup incident_charts_of_kind(const RunView& run, const Violation& violation, const TimeAxis& axis) {
  const auto ranked = rank_subjects<SubjectId>(run, {&violation, 1}, axis);
  Markup charts;
  for (size_t index = 0; index < std::min(ranked.size(), kIncidentCharts); ++index) {
    if (ranked[index].involvement == 0 && (index > 0 || ranked[index].changes == 0)) break;
    charts.add("{}", draw_chart(subject_chart(run, ranked[index].id), axis));
  }
  return charts;
}

}  // namespace

Markup draw_run_charts(const RunView& run) {
  return Markup().add("{}{}", charts_of_kind<GroupId>(run), charts_of_kind<WorkloadId>(run));
}

Markup draw_incident_charts(const RunView& run, const Violation& violation, const TimeAxis& axis) {
  return Markup().add("{}{}", incident_charts_of_kind<GroupId>(run, violation, axis),
                      incident_charts_of_kind<WorkloadId>(run, violation, axis));
}

}  // namespace scalerace::html
