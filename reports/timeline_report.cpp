#include "reports/timeline_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "analysis/timeline/late_pass.h"
#include "input/text.h"
#include "input/words.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

using logs::Evidence;

constexpr size_t kRowsOnScreen = 40;
constexpr size_t kRowsInPostMortem = 400;
// The same sentence within this time counts as a repeat.
constexpr Duration kRepeatWithin = 90s;

// An entry and its repeats.
struct Row {
  const TimelineEntry* entry = nullptr;
  int times = 1;
  Time until{};
};

// Such as `wrong-node-removed cannot be judged: add the log of MCM's manager`. Empty if no log is missing.
std::string describe_gap(const std::vector<MissingLog>& missing) {
  if (missing.empty()) return {};
  std::set<CheckKind> checks;
  std::vector<std::string> wanted;
  for (const MissingLog& each : missing) {
    checks.insert(each.checks.begin(), each.checks.end());
    wanted.push_back(each.log);
  }
  return fmt::format("{}{} cannot be judged: add {}", name_of(missing.front().checks.front()),
                     checks.size() > 1 ? " and " + count_of(std::ssize(checks) - 1, "more check") : "",
                     list_of(wanted));
}

class TimelineReport {
 public:
  TimelineReport(const Timeline& timeline, TimelineOptions options)
      : timeline_(timeline),
        options_(options),
        time_{timeline.scenario.start, timeline.scenario.duration},
        short_names_(short_file_names(timeline)) {}

  Document write() && {
    add_verdict();
    add_span();
    add_findings();
    add_entries();
    add_chart(report_, timeline_.judgement.series, timeline_.judgement.violations,
              timeline_.scenario.duration, time_);
    add_files();
    report_.list("Assumptions", {timeline_.assumptions.begin(), timeline_.assumptions.end()});
    report_.list("Not judged", {timeline_.unjudged.begin(), timeline_.unjudged.end()});
    return std::move(report_);
  }

 private:
  Text place(logs::Source source) const {
    return {fmt::format("{}:{}", short_names_.at(static_cast<size_t>(source.file)), source.line),
            Tone::kQuiet};
  }

  // For each check, its first violation that is seen, or else its first.
  std::vector<size_t> findings() const {
    const std::vector<Violation>& violations = timeline_.judgement.violations;
    std::vector<size_t> reported;
    for (size_t index = 0; index < violations.size(); ++index) {
      const auto same = std::ranges::find(reported, violations[index].check,
                                          [&](size_t other) { return violations[other].check; });
      if (same == reported.end()) {
        reported.push_back(index);
      } else if (timeline_.evidence[index] == Evidence::kSeen &&
                 timeline_.evidence[*same] != Evidence::kSeen) {
        *same = index;
      }
    }
    return reported;
  }

  void add_verdict() {
    std::vector<std::string> violated;
    for (const size_t index : findings()) {
      const CheckKind check = timeline_.judgement.violations[index].check;
      const int count = timeline_.judgement.count(check);
      violated.push_back(fmt::format("{} ({}{})", name_of(check), name_of(timeline_.evidence[index]),
                                     count > 1 ? fmt::format(", {} times", count) : ""));
    }
    const std::string gap = describe_gap(timeline_.missing_logs);
    if (!violated.empty()) {
      report_.verdict(fmt::format("Violated: {}{}", fmt::join(violated, ", "), gap.empty() ? "" : "; " + gap),
                      Tone::kBad);
    } else if (!gap.empty()) {
      report_.verdict("No violation found, but " + gap, Tone::kWarning);
    } else if (timeline_.entries.empty()) {
      report_.verdict("These logs show no scaling", Tone::kWarning);
    } else {
      report_.verdict("These logs show no violation", Tone::kGood);
    }
  }

  void add_span() {
    const std::string span = format_rounded(timeline_.scenario.duration);
    if (timeline_.scenario.start) {
      report_.paragraph(
          fmt::format("{} of logs from {}. Times are UTC.", span, format_rfc3339(*timeline_.scenario.start)));
    } else if (!timeline_.entries.empty()) {
      report_.paragraph(
          fmt::format("{} of events that have ages but no timestamps. Times count from the oldest.", span));
    }
  }

  static Table steps_table() {
    return {.columns = {{"Time", Align::kRight}, {"Who"}, {"Line"}, {"What"}}, .titled = false};
  }

  void add_findings() {
    std::map<RecordId, const TimelineEntry*> entries;
    for (const TimelineEntry& entry : timeline_.entries) entries.emplace(entry.record, &entry);
    std::vector<Text> others;
    bool first = true;
    for (const size_t index : findings()) {
      const Violation violation = with_late_pass(timeline_.judgement.violations[index], timeline_);
      const std::string title =
          fmt::format("{} ({})", describe_violation(violation, time_), name_of(timeline_.evidence[index]));
      if (!std::exchange(first, false) && !options_.whole) {
        others.emplace_back(title);
        continue;
      }
      report_.heading(title);
      Table table = steps_table();
      for (const Narrated& cause : violation.causes) {
        const auto entry = entries.find(cause.record.id);
        table.rows.push_back({time_(cause.record.at), who(cause.record.actor, StepsOf::kLogs),
                              place(timeline_.sources.at(cause.record.id.index())),
                              cause.message + (entry == entries.end() ? "" : doubt(*entry->second))});
      }
      report_.table(std::move(table));
      report_.mermaid(sequence_diagram(violation, time_, StepsOf::kLogs));
    }
    report_.list("Also", std::move(others));
  }

  static const char* doubt(const TimelineEntry& entry) {
    return entry.evidence == Evidence::kSeen ? "" : " (inferred)";
  }

  std::vector<Row> rows() const {
    const bool any_key = std::ranges::any_of(timeline_.entries, &TimelineEntry::key);
    std::vector<Row> rows;
    std::map<std::pair<Actor, std::string_view>, size_t> latest;
    for (const TimelineEntry& entry : timeline_.entries) {
      if (!entry.key && any_key && !options_.whole) continue;
      // Every change of a count stands alone, so that the counts can be followed.
      if (changes_count(entry)) latest.clear();
      const auto [same, added] = latest.try_emplace({entry.actor, entry.message}, rows.size());
      if (!added && entry.at - rows[same->second].until <= kRepeatWithin) {
        ++rows[same->second].times;
        rows[same->second].until = entry.at;
      } else {
        same->second = rows.size();
        rows.push_back({&entry, 1, entry.at});
      }
    }
    return rows;
  }

  bool changes_count(const TimelineEntry& entry) const {
    if (!entry.record.valid()) return false;
    const Record& record = timeline_.records.at(entry.record.index());
    return record.as<record::TargetChanged>() != nullptr || record.as<record::ReplicasChanged>() != nullptr;
  }

  // Of a long timeline, the part around the first violation.
  void add_entries() {
    const std::vector<Row> all = rows();
    if (all.empty()) return;
    const size_t most = std::min(options_.whole ? kRowsInPostMortem : kRowsOnScreen, all.size());
    const std::vector<Violation>& violations = timeline_.judgement.violations;
    const Time focus = violations.empty() ? 0s : violations.front().at;
    const auto before = static_cast<size_t>(
        std::ranges::count_if(all, [&](const Row& row) { return row.entry->at < focus; }));
    const size_t first = std::min(before - std::min(before, most * 2 / 3), all.size() - most);
    report_.heading(most == all.size() ? "Timeline"
                                       : fmt::format("Timeline: steps {} to {} of {} (--format json has all)",
                                                     first + 1, first + most, all.size()));
    Table table = steps_table();
    for (const Row& row : std::span(all).subspan(first, most)) {
      const TimelineEntry& entry = *row.entry;
      const std::string repeats =
          row.times == 1 ? "" : fmt::format(" ({} times, until {})", row.times, time_(row.until));
      table.rows.push_back({time_(entry.at), who(entry.actor, StepsOf::kLogs), place(entry.source),
                            entry.message + doubt(entry) + repeats});
    }
    report_.table(std::move(table));
  }

  void add_files() {
    std::vector<Text> files;
    for (const logs::FileSummary& file : timeline_.files) {
      files.emplace_back(fmt::format("{}: {}, {} about scaling, {} unread", file.name,
                                     count_of(file.lines, "line"), file.used, file.unread));
    }
    const int64_t unread = timeline_.unread_lines();
    report_.list(unread > 0 && !options_.show_unread ? "Read (--unread shows the unread lines)" : "Read",
                 std::move(files));
    if (!options_.show_unread) return;
    std::vector<Text> lines;
    for (const logs::UnreadLine& line : timeline_.unread)
      lines.emplace_back(place(line.source).text + ": " + line.text);
    const std::string title =
        unread > std::ssize(lines) ? fmt::format("The first {} unread lines", lines.size()) : "Unread lines";
    report_.list(title, std::move(lines));
  }

  const Timeline& timeline_;
  TimelineOptions options_;
  TimeFormat time_;
  std::vector<std::string> short_names_;
  Document report_;
};

}  // namespace

std::vector<std::string> short_file_names(const Timeline& timeline) {
  const auto base_name = [](const logs::FileSummary& file) {
    return std::filesystem::path(file.name).filename().string();
  };
  std::map<std::string, int> uses;
  for (const logs::FileSummary& file : timeline.files) ++uses[base_name(file)];
  std::vector<std::string> names;
  names.reserve(timeline.files.size());
  for (const logs::FileSummary& file : timeline.files)
    names.push_back(uses[base_name(file)] == 1 ? base_name(file) : file.name);
  return names;
}

Document document(const Timeline& timeline, TimelineOptions options) {
  return TimelineReport(timeline, options).write();
}

}  // namespace scalerace::reports
