#include "reports/html/figures/figure.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "reports/html/drawing/row.h"

namespace scalerace::html {
namespace {

constexpr size_t kMostEventRows = 6;
constexpr size_t kMostEventMarks = 300;     // in a row
constexpr double kWidestBand = 0.8;         // of the axis; a wider one would only tint the figure
constexpr double kBackdropHeight = 20'000;  // more than any figure's, which cuts it off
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
                    event.cloud_mode, event.launches);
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

// Of too many, the longest in each part of the axis. None is drawn as longer than it was.
std::vector<const Occurrence*> drawn_occurrences(const std::vector<const Occurrence*>& all,
                                                 const TimeAxis& axis) {
  if (all.size() <= kMostEventMarks) return all;
  const auto part = [&](const Occurrence* each) {
    return static_cast<size_t>(axis.x(each->began.at) * kMostEventMarks);
  };
  std::vector<const Occurrence*> drawn;
  for (const Occurrence* each : all) {
    if (drawn.empty() || part(drawn.back()) != part(each)) {
      drawn.push_back(each);
    } else if (each->to - each->began.at > drawn.back()->to - drawn.back()->began.at) {
      drawn.back() = each;
    }
  }
  return drawn;
}

Markup violation_caption(const Judgement& judgement, const Violation& first, const std::string& owner) {
  const std::string where = first.check == CheckKind::kAutoscalerStuck ? "" : " in " + first.subject;
  Markup text("{}{}<b>{}</b>{}", owner, owner.empty() ? "" : ": ", name_of(first.check), where);
  if (const int all = judgement.count(first.check); all > 1) {
    const bool all_known = std::ranges::count(judgement.violations, first.check, &Violation::check) == all;
    text.add(" <i>{} times in all{}</i>", all, all_known ? "" : "; only the first are marked");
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

Figure::Figure(const RunView& run, const TimeAxis& axis, const Chain& chain) : axis_(axis) {
  const auto is_step = [&chain](const Occurrence* occurrence) {
    return std::ranges::any_of(
        chain, [&](const ChainStep& step) { return step.told->record.id == occurrence->began.id; });
  };
  std::vector<std::vector<const Occurrence*>> rows = event_rows(run.activity, axis_);
  for (size_t row = 0; row < rows.size(); ++row) {
    std::ranges::sort(rows[row], {}, [](const Occurrence* each) { return each->began.id; });
    for (const Occurrence* occurrence : drawn_occurrences(rows[row], axis_)) draw_band(*occurrence);
    if (!std::ranges::all_of(rows[row], is_step)) mark_occurrences(rows[row], run, row < kMostEventRows);
  }
}

void Figure::draw_band(const Occurrence& occurrence) {
  const double from = axis_.x(occurrence.began.at);
  const double to = axis_.x(occurrence.to);
  if (to > from && to - from <= kWidestBand) backdrop_.box(from, to, 0, kBackdropHeight, "band");
}

void Figure::mark_occurrences(const std::vector<const Occurrence*>& occurrences, const RunView& run,
                              bool alike) {
  const Record& first = occurrences.front()->began;
  const std::vector<const Occurrence*> drawn = drawn_occurrences(occurrences, axis_);
  Row row{.from = axis_.share(first.at),
          .to = axis_.share(std::ranges::max(occurrences, {}, &Occurrence::to)->to),
          .words = Markup("{}", narrate(first, run.names()))};
  if (occurrences.size() > 1) {
    row.words.add(" <i>and {} more{}{}</i>", occurrences.size() - 1, alike ? " like it" : " events",
                  drawn.size() < occurrences.size() ? fmt::format("; {} are drawn", drawn.size()) : "");
  }
  // A lone instant's mark stands beside its caption, and all else under it.
  if (occurrences.size() == 1 && row.to == row.from) {
    row.pin = symbol_pin("diamond", "event", run.tip(first));
  } else {
    for (const Occurrence* occurrence : drawn) {
      const Record& began = occurrence->began;
      if (occurrence->to == began.at) {
        row.under.symbol("diamond", axis_.x(began.at), kUnderY, "event", run.tip(began));
      } else {
        row.under.box(axis_.x(began.at), axis_.x(occurrence->to), kUnderY - 4, 5, "fault",
                      run.tip(began.id, run.tell(began) + ", until " + axis_.format(occurrence->to)));
      }
    }
  }
  rows_.add(draw_row(row));
}

void Figure::mark_violations(const RunView& run, const std::string& owner) {
  std::set<CheckKind> marked;
  const std::vector<Violation>& violations = run.judgement.violations;
  const auto tip_of = [&](const Violation& violation) {
    const Narrated* step = violating_step(violation);
    return Tip{
        fmt::format("{} {}: {}", axis_.format(violation.at), name_of(violation.check), violation.message),
        step != nullptr ? run.tip(step->record.id, {}).anchor : ""};
  };
  for (const Violation& first : violations) {
    if (!axis_.holds(first.at) || !marked.insert(first.check).second) continue;
    const auto same = [&](const Violation& each) {
      return each.check == first.check && axis_.holds(each.at);
    };
    const double x = axis_.x(first.at);
    Row row{
        .from = x, .to = x, .style = "violation", .words = violation_caption(run.judgement, first, owner)};
    if (std::ranges::count_if(violations, same) == 1) row.pin = symbol_pin("flag", "bad", tip_of(first));
    for (const Violation& violation : violations) {
      if (!row.pin.empty() || !same(violation)) continue;
      row.to = axis_.x(violation.at);
      row.under.symbol("flag", row.to, kUnderY - 0.5, "bad", tip_of(violation));
    }
    backdrop_.line(x, 0, x, kBackdropHeight, "moment bad");
    rows_.add(draw_row(row));
  }
}

void Figure::mark_moment(Time at, const std::string& text) {
  const double x = axis_.x(at);
  rows_.add(draw_row(
      {.from = x, .to = x, .pin = symbol_pin("flag", "event", {text}), .words = Markup("<b>{}</b>", text)}));
  backdrop_.line(x, 0, x, kBackdropHeight, "moment");
}

Markup Figure::markup(const std::string& finding) const {
  Markup figure("<figure class='timed' data-from='{}' data-to='{}'", to_seconds(axis_.from),
                to_seconds(axis_.from + axis_.span()));
  if (axis_.format.start) figure.add(" data-start='{}'", to_seconds(axis_.format.start->time_since_epoch()));
  if (!finding.empty()) figure.add(" data-finding='{}'", finding);
  const Markup ticks = draw_ticks(axis_);
  return figure.add(
      "><div class='tracks'><div class='backdrop' aria-hidden='true'>{}</div>{}{}{}{}</div>{}</figure>",
      backdrop_.svg(kBackdropHeight, {}), ticks, rows_, tracks_, ticks, notes_);
}

Markup run_figure(const RunView& run, const TimeAxis& axis, const Markup& charts, const Chain& chain,
                  const std::string& finding) {
  Figure figure(run, axis, chain);
  figure.mark_violations(run);
  figure.add_track(charts);
  figure.add_track(draw_steps(run, axis, chain));
  const Markup lanes = draw_lanes(run, axis, chain);
  if (lanes.empty() || (charts.empty() && chain.empty())) {
    figure.add_track(lanes);
  } else {
    figure.add_track(Markup(
        "<details class='lanes'><summary>Each controller's loops, actions and requests</summary>{}</details>",
        lanes));
  }
  return figure.markup(finding);
}

Markup incident_section(const RunView& run, const Violation& violation, const std::string& whose) {
  const TimeAxis axis = incident_axis(violation, run);
  const Chain chain = chain_of(violation, run);
  const std::string_view check = name_of(violation.check);
  const std::string evidence =
      run.evidence_of ? fmt::format(" ({})", name_of(run.evidence_of(violation))) : "";
  const std::string told =
      fmt::format(" at {}{}: {}", axis.format(violation.at), evidence, violation.message);
  return Markup("<section class='incident'><p><b class='bad'>{}</b>{}</p>{}{}</section>", check, told,
                run_figure(run, axis, draw_incident_charts(run, violation, axis), chain,
                           fmt::format("{}{}{}", whose, check, told)),
                chain_table(chain, run));
}

}  // namespace scalerace::html
