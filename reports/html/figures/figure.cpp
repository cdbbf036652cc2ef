#include "reports/html/figures/figure.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <tuple>

namespace scalerace::html {
namespace {

constexpr double kMarkRowHeight = 19;
constexpr size_t kMostEventRows = 6;
constexpr double kFinestEvents = 1.0 / 300;  // of the axis; closer ones share a mark
constexpr double kBackdropHeight = 20'000;   // more than any figure's, which cuts it off
constexpr int kMostTicks = 14;

Duration tick_step(Duration span) {
  constexpr std::array<Duration, 16> kSteps{100ms, 500ms, 1s,   2s,    5s,    10s, 15s, 30s,
                                            1min,  2min,  5min, 15min, 30min, 1h,  3h,  6h};
  for (const Duration step : kSteps) {
    if (span / step <= kMostTicks) return step;
  }
  Duration step = 12h;
  while (span / step > kMostTicks) step *= 2;
  return step;
}

auto event_sort(const Occurrence& occurrence) {
  const record::EventBegan& event = *occurrence.began.as<record::EventBegan>();
  return std::tuple(event.kind, event.group, event.workload, event.component, event.api_mode,
                    event.cloud_mode);
}

// Faults first; the last row takes all sorts that have no room for their own.
std::vector<std::vector<const Occurrence*>> event_rows(const Activity& activity, const TimeAxis& axis) {
  std::vector<std::vector<const Occurrence*>> rows;
  for (const bool faults : {true, false}) {
    for (const Occurrence& occurrence : activity.events) {
      if (lasts(occurrence.began.as<record::EventBegan>()->kind) != faults) continue;
      if (!axis.meets(occurrence.began.at, occurrence.to)) continue;
      size_t row = 0;
      while (row < std::min(rows.size(), kMostEventRows) &&
             event_sort(*rows[row].front()) != event_sort(occurrence)) {
        ++row;
      }
      if (row == rows.size()) rows.emplace_back();
      rows[row].push_back(&occurrence);
    }
  }
  return rows;
}

Markup violation_caption(const Judgement& judgement, const Violation& first, const std::string& owner) {
  const std::string where = first.check == CheckKind::kAutoscalerStuck ? "" : " in " + first.subject;
  Markup text("<span>{}{}<b>{}</b>{}</span>", owner, owner.empty() ? "" : ": ", name_of(first.check), where);
  if (const int all = judgement.count(first.check); all > 1) {
    const bool all_known = std::ranges::count(judgement.violations, first.check, &Violation::check) == all;
    text.add("<i>{} times in all{}</i>", all, all_known ? "" : "; only the first are marked");
  }
  return text;
}

}  // namespace

Markup draw_ticks(const TimeAxis& axis) {
  constexpr double kHeight = 22;
  const Duration step = tick_step(axis.span());
  // With a start it is the clock times that are round.
  const Duration offset = axis.format.start ? axis.format.start->time_since_epoch() % (4 * step) : 0s;
  std::map<int64_t, std::string> labels;
  double widest = 0;
  for (int64_t tick = (axis.from + offset + step - 1us) / step; tick * step - offset <= axis.to; ++tick) {
    std::string& label = labels[tick] = axis.format(tick * step - offset);
    // The tenths of a clock time are left out where the step makes them all zero.
    if (step >= 1s && label.ends_with(".0")) label.resize(label.size() - 2);
    widest = std::max(widest, text_width(label));
  }
  Canvas canvas;
  for (const auto& [tick, label] : labels) {
    // On a narrow page only every second or fourth is labelled.
    const double apart = to_seconds(step * std::gcd(tick, 4)) / to_seconds(axis.span());
    canvas.label(
        {axis.x(tick * step - offset), 15, label, "tick", Anchor::kStart, (widest + 12) / apart, true});
  }
  return Markup("<div class='axis'>{}</div>", canvas.svg(kHeight, "Time"));
}

Figure::Figure(const RunView& run, const TimeAxis& axis) : axis_(axis) {
  std::vector<std::vector<const Occurrence*>> rows = event_rows(run.activity, axis_);
  for (size_t row = 0; row < rows.size(); ++row) {
    std::ranges::sort(rows[row], {}, [](const Occurrence* each) { return each->began.id; });
    mark_occurrences(rows[row], run, row < kMostEventRows);
  }
}

void Figure::mark_occurrences(const std::vector<const Occurrence*>& occurrences, const RunView& run,
                              bool alike) {
  const Record& first = occurrences.front()->began;
  Markup text("<span>{}</span>", narrate(first, run.names()));
  if (occurrences.size() > 1) {
    text.add("<i>and {} more{}</i>", occurrences.size() - 1, alike ? " like it" : " events");
  }
  const bool lasting = occurrences.front()->to > first.at;
  // A lone instant's mark stands beside its caption, and all else under it.
  const bool beside = occurrences.size() == 1 && !lasting;
  rows_.caption(axis_.x(first.at), rows_height_ + 9, text, beside ? "" : "flush");
  const double y = rows_height_ + (beside ? 9 : 21);
  rows_height_ += kMarkRowHeight + (beside ? 0 : 8);
  for (size_t index = 0; index < occurrences.size();) {
    const Occurrence& occurrence = *occurrences[index];
    const double from = axis_.x(occurrence.began.at);
    double to = axis_.x(occurrence.to);
    for (++index; index < occurrences.size(); ++index) {
      if (axis_.x(occurrences[index]->began.at) >= from + kFinestEvents) break;
      to = std::max(to, axis_.x(occurrences[index]->to));
    }
    if (occurrence.to > occurrence.began.at) {
      rows_.box(from, to, y - 3, 5, "fault", run.tell(occurrence.began));
      backdrop_.box(from, to, 0, kBackdropHeight, "band");
    } else {
      rows_.symbol("diamond", from, y, "event", run.tell(occurrence.began));
    }
  }
}

void Figure::mark_violations(const RunView& run, const std::string& owner) {
  std::set<CheckKind> marked;
  const std::vector<Violation>& violations = run.judgement.violations;
  for (const Violation& first : violations) {
    if (!axis_.holds(first.at) || !marked.insert(first.check).second) continue;
    const auto same = [&](const Violation& each) {
      return each.check == first.check && axis_.holds(each.at);
    };
    const bool alone = std::ranges::count_if(violations, same) == 1;
    const Markup text = violation_caption(run.judgement, first, owner);
    rows_.caption(axis_.x(first.at), rows_height_ + 9, text, alone ? "violation" : "violation flush");
    for (const Violation& violation : violations) {
      if (!same(violation)) continue;
      const double x = axis_.x(violation.at);
      rows_.symbol("flag", x, rows_height_ + (alone ? 9 : 23), "bad",
                   fmt::format("{} {}", axis_.format(violation.at), violation.message));
      if (&violation == &first) backdrop_.line(x, 0, x, kBackdropHeight, "moment bad");
    }
    rows_height_ += kMarkRowHeight + (alone ? 0 : 11);
  }
}

void Figure::mark_moment(Time at, const std::string& text) {
  const double x = axis_.x(at);
  rows_.caption(x, rows_height_ + 9, Markup("<span title='{0}'>{0}</span>", text), "strong");
  rows_.symbol("flag", x, rows_height_ + 9, "event", text);
  backdrop_.line(x, 0, x, kBackdropHeight, "moment");
  rows_height_ += kMarkRowHeight;
}

Markup Figure::markup() const {
  Markup figure("<figure class='timed' data-from='{}' data-to='{}'", to_seconds(axis_.from),
                to_seconds(axis_.from + axis_.span()));
  if (axis_.format.start) figure.add(" data-start='{}'", to_seconds(axis_.format.start->time_since_epoch()));
  const Markup ticks = draw_ticks(axis_);
  figure.add("><div class='tracks'><div class='backdrop' aria-hidden='true'>{}</div>{}",
             backdrop_.svg(kBackdropHeight, {}), ticks);
  if (rows_height_ > 0) figure.add(rows_.svg(rows_height_ + 4, "Events and violations"));
  return figure.add("{}{}</div>{}</figure>", tracks_, ticks, notes_);
}

Markup run_figure(const RunView& run, const TimeAxis& axis, const Markup& charts, const Chain& chain) {
  Figure figure(run, axis);
  figure.mark_violations(run);
  figure.add_track(charts);
  figure.add_lanes(run, chain);
  return figure.markup();
}

Markup incident_section(const RunView& run, const Violation& violation) {
  const TimeAxis axis = incident_axis(violation, run);
  const Chain chain = chain_of(violation, run);
  const std::string evidence =
      run.evidence_of ? fmt::format(" ({})", name_of(run.evidence_of(violation))) : "";
  return Markup("<section class='incident'><p><b class='bad'>{}</b> at {}{}: {}</p>{}{}</section>",
                name_of(violation.check), axis.format(violation.at), evidence, violation.message,
                run_figure(run, axis, draw_incident_charts(run, violation, axis), chain),
                chain_table(chain, run));
}

}  // namespace scalerace::html
