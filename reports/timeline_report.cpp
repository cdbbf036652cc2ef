#include "reports/timeline_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "input/words.h"
#include "reports/post_mortem/post_mortem.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

// Such as `wrong-node-removed cannot be judged: add the log of MCM's manager`.
std::string describe_gap(const std::vector<MissingLog>& missing) {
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

Text headline_of(const Timeline& timeline, const std::vector<CheckFinding>& findings) {
  std::vector<std::string> gaps = timeline.blind_spots;
  if (!timeline.missing_logs.empty()) gaps.insert(gaps.begin(), describe_gap(timeline.missing_logs));
  const std::string gap = fmt::format("{}", fmt::join(gaps, "; "));
  const std::string and_gap = gap.empty() ? "" : "; " + gap;
  std::vector<std::string> violated;
  violated.reserve(findings.size());
  for (const CheckFinding& finding : findings) {
    violated.push_back(fmt::format("{} ({}{})", name_of(finding.violation.check), name_of(finding.evidence),
                                   finding.times > 1 ? fmt::format(", {} times", finding.times) : ""));
  }
  if (!violated.empty())
    return {fmt::format("Violated: {}{}", fmt::join(violated, ", "), and_gap), Tone::kBad};
  if (!timeline.troubles.empty())
    return {"Needs attention: " + timeline.troubles.front().summary + and_gap, Tone::kWarning};
  if (!gap.empty()) return {"No violation found, but " + gap, Tone::kWarning};
  return timeline.has_entries() ? Text("These logs show no violation", Tone::kGood)
                                : Text("These logs show no scaling", Tone::kWarning);
}

void add_span(Document& report, const PostMortem& incident) {
  const Timeline& timeline = incident.timeline;
  const std::string span = format_rounded(timeline.scenario.duration);
  const char* verdict = incident.findings.empty() && !timeline.troubles.empty()
                            ? " They break none of the checks that could be judged."
                            : "";
  if (timeline.scenario.start) {
    report.paragraph(fmt::format("{} of logs from {}. Times are UTC.{}", span,
                                 format_rfc3339(*timeline.scenario.start), verdict));
  } else if (timeline.has_entries()) {
    report.paragraph(fmt::format(
        "{} of events that have ages but no timestamps. Times count from the oldest.{}", span, verdict));
  }
}

void add_files(Document& report, const PostMortem& incident) {
  const Timeline& timeline = incident.timeline;
  std::vector<Text> files;
  files.reserve(timeline.files.size());
  for (const logs::FileSummary& file : timeline.files) {
    files.emplace_back(fmt::format("{}: {}, {} about scaling, {} unread", file.name,
                                   count_of(file.lines, "line"), file.used, file.unread));
  }
  const int64_t unread = timeline.unread_lines();
  report.list(unread > 0 && !incident.options.show_unread ? "Read (--unread shows the unread lines)" : "Read",
              std::move(files));
  if (!incident.options.show_unread) return;
  std::vector<Text> lines;
  lines.reserve(timeline.unread.size());
  for (const logs::UnreadLine& line : timeline.unread)
    lines.emplace_back(incident.place(line.source) + ": " + line.text);
  const std::string title =
      unread > std::ssize(lines) ? fmt::format("The first {} unread lines", lines.size()) : "Unread lines";
  report.list(title, std::move(lines));
}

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

Text headline(const Timeline& timeline) { return headline_of(timeline, findings_of(timeline)); }

Document document(const Timeline& timeline, const TimelineOptions& options) {
  const PostMortem incident{timeline, options};
  Document report;
  const Text verdict = headline_of(timeline, incident.findings);
  report.verdict(verdict.text, verdict.tone);
  add_span(report, incident);
  add_impact(report, incident);
  add_cause(report, incident);
  add_steps(report, incident);
  add_chart(report, timeline.judgement.series, timeline.judgement.violations, timeline.scenario.duration,
            incident.time);
  add_remedies(report, incident);
  report.heading("Sources");
  add_files(report, incident);
  report.list("Assumptions", {timeline.assumptions.begin(), timeline.assumptions.end()});
  report.list("Not judged", {timeline.unjudged.begin(), timeline.unjudged.end()});
  return report;
}

}  // namespace scalerace::reports
