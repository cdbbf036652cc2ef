#include "reports/html/figures/figure.h"

#include <algorithm>
#include <tuple>

#include "trace/narration.h"

namespace scalerace::html {
namespace {

constexpr double kMarkRowHeight = 19;
constexpr size_t kMostEventRows = 6;
constexpr double kFinestEvents = 1.0 / 300;  // of the axis; closer ones share a mark
constexpr double kBackdropHeight = 20'000;   // more than any figure's, which cuts it off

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
  Markup text;
  const std::string where = first.check == CheckKind::kAutoscalerStuck ? "" : " in " + first.subject;
  text.add("<span>{}{}<b>{}</b>{}</span>", owner, owner.empty() ? "" : ": ", name_of(first.check), where);
  if (const int all = judgement.count(first.check); all > 1) {
    const bool all_known = std::ranges::count(judgement.violations, first.check, &Violation::check) == all;
    text.add("<i>{} times in all{}</i>", all, all_known ? "" : "; only the first are marked");
  }
  return text;
}

}  // namespace

void Figure::mark_events(const RunView& run) {
  std::vector<std::vector<const Occurrence*>> rows = event_rows(run.activity(), axis_);
  for (size_t row = 0; row < rows.size(); ++row) {
    std::ranges::sort(rows[row], {}, [](const Occurrence* each) { return each->began.id; });
    mark_occurrences(rows[row], run, row < kMostEventRows);
  }
}

void Figure::mark_occurrences(const std::vector<const Occurrence*>& occurrences, const RunView& run,
                              bool alike) {
  const Record& first = occurrences.front()->began;
  Markup text = Markup().add("<span>{}</span>", narrate(first, run.names()));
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
  std::vector<CheckKind> marked;
  const std::vector<Violation>& violations = run.judgement().violations;
  for (const Violation& first : violations) {
    if (!axis_.holds(first.at) || std::ranges::count(marked, first.check) > 0) continue;
    marked.push_back(first.check);
    const auto same = [&](const Violation& each) {
      return each.check == first.check && axis_.holds(each.at);
    };
    const bool alone = std::ranges::count_if(violations, same) == 1;
    const Markup text = violation_caption(run.judgement(), first, owner);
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
  rows_.caption(x, rows_height_ + 9, Markup().add("<span title='{0}'>{0}</span>", text), "strong");
  rows_.symbol("flag", x, rows_height_ + 9, "event", text);
  backdrop_.line(x, 0, x, kBackdropHeight, "moment");
  rows_height_ += kMarkRowHeight;
}

Markup Figure::markup() const {
  Markup figure;
  figure.add("<figure class='timed' data-from='{}' data-to='{}'", to_seconds(axis_.from),
             to_seconds(axis_.from + axis_.span()));
  if (axis_.format.start) figure.add(" data-start='{}'", to_seconds(axis_.format.start->time_since_epoch()));
  const Markup ticks = draw_ticks(axis_);
  figure.add("><div class='tracks'><div class='backdrop' aria-hidden='true'>{}</div>{}",
             backdrop_.svg(kBackdropHeight, {}), ticks);
  if (rows_height_ > 0) figure.add("{}", rows_.svg(rows_height_ + 4, "Events and violations"));
  return figure.add("{}{}</div>{}</figure>", tracks_, ticks, notes_);
}

}  // namespace scalerace::html
