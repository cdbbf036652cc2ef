#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "reports/post_mortem/post_mortem.h"

namespace scalerace::reports {
namespace {

constexpr size_t kRowsOnScreen = 40;
constexpr size_t kRowsInPostMortem = 400;
// The same sentence within this time counts as a repeat.
constexpr Duration kRepeatWithin = 90s;

// An entry and its repeats.
struct StepRow {
  TimelineEntry entry;
  bool is_cause = false;
  int times = 1;
  Time until = entry.at;
};

// Folds repeats, and keeps only the rows around one time.
class RowWindow {
 public:
  RowWindow(size_t most, Time focus) : most_(most), focus_(focus) {}

  void add(const TimelineEntry& entry, bool is_cause) {
    // Every change of a count stands alone, so that the counts can be followed.
    if (entry.changes_count()) latest_.clear();
    if (latest_.size() > most_)
      std::erase_if(latest_, [&](const auto& each) { return entry.at - each.second.at > kRepeatWithin; });
    if (latest_.size() > most_) latest_.clear();
    const auto [same, added] = latest_.try_emplace({entry.actor, entry.message + doubt(entry.evidence)});
    Latest& latest = same->second;
    const bool repeats = !added && entry.at - latest.at <= kRepeatWithin;
    latest.at = entry.at;
    if (!repeats) {
      latest.row = total_++;
      keep({entry, is_cause});
    } else if (latest.row >= first_ && latest.row < first_ + rows_.size()) {
      StepRow& row = rows_[latest.row - first_];
      ++row.times;
      row.until = entry.at;
      row.is_cause = row.is_cause || is_cause;
    }
  }

  const std::deque<StepRow>& rows() const { return rows_; }
  size_t first() const { return first_; }
  size_t total() const { return total_; }

 private:
  struct Latest {
    size_t row = 0;
    Time at{};
  };

  // Two thirds of the rows come before the focus, if there are that many.
  void keep(StepRow row) {
    if (rows_.size() == most_) {
      if (first_ + most_ + 1 != total_ || rows_[most_ * 2 / 3].entry.at >= focus_) return;
      rows_.pop_front();
      ++first_;
    }
    rows_.push_back(std::move(row));
  }

  size_t most_;
  Time focus_;
  std::deque<StepRow> rows_;
  size_t first_ = 0;
  size_t total_ = 0;
  std::map<std::pair<Actor, std::string>, Latest> latest_;
};

RowWindow gather_rows(const PostMortem& incident, bool only_key_steps) {
  const Timeline& timeline = incident.timeline;
  std::set<RecordId> causes;
  for (const CheckFinding& finding : incident.findings) {
    for (const Narrated& cause : finding.violation.causes) causes.insert(cause.record.id);
  }
  Time focus = timeline.troubles.empty() ? 0s : timeline.troubles.front().at;
  if (!incident.findings.empty()) focus = incident.findings.front().violation.at;
  RowWindow window(incident.options.whole ? kRowsInPostMortem : kRowsOnScreen, focus);
  timeline.for_each_entry([&](const TimelineEntry& entry) {
    if (entry.key || !only_key_steps)
      window.add(entry, std::ranges::any_of(
                            entry.records, [&](const Record& record) { return causes.contains(record.id); }));
  });
  return window;
}

}  // namespace

// Of a long timeline, the part around the first violation.
void add_steps(Document& report, const PostMortem& incident) {
  const bool whole = incident.options.whole;
  RowWindow window = gather_rows(incident, !whole);
  if (window.total() == 0 && !whole) window = gather_rows(incident, false);
  if (window.total() == 0) return;
  report.heading(window.rows().size() == window.total()
                     ? "Timeline"
                     : fmt::format("Timeline: steps {} to {} of {} (--format json has all)",
                                   window.first() + 1, window.first() + window.rows().size(),
                                   window.total()));
  if (whole && !incident.findings.empty()) report.paragraph("The steps that led to a violation stand out.");
  Table table = table_of_steps();
  for (const auto& [entry, is_cause, times, until] : window.rows()) {
    const std::string repeats =
        times == 1 ? "" : fmt::format(" ({} times, until {})", times, incident.time(until));
    table.rows.push_back(incident.row(
        entry.at, entry.actor, entry.source,
        {entry.message + doubt(entry.evidence) + repeats, whole && is_cause ? Tone::kBad : Tone::kPlain}));
  }
  report.table(std::move(table));
}

}  // namespace scalerace::reports
