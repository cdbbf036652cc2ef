#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/timeline/late_pass.h"
#include "reports/post_mortem/post_mortem.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

std::string describe_finding(const PostMortem& incident, const CheckFinding& finding) {
  std::string repeats;
  if (finding.times > 1) repeats = fmt::format(", {} times", finding.times);
  if (finding.times > 1 && finding.times <= kViolationsKept && finding.last > finding.violation.at)
    repeats += ", until " + incident.time(finding.last);
  return fmt::format("{} ({}{})", describe_violation(finding.violation, incident.time),
                     name_of(finding.evidence), repeats);
}

std::string describe_trouble(const PostMortem& incident, const Trouble& trouble) {
  std::string words = fmt::format("From {}, {}", incident.time(trouble.at), trouble.summary);
  if (!trouble.error.empty()) words += ": " + trouble.error;
  if (!words.ends_with('.')) words += '.';
  if (!trouble.why.empty()) words += " " + trouble.why;
  return fmt::format("{} ({})", words, incident.place(trouble.source));
}

Table chain_table(const PostMortem& incident, const Violation& violation) {
  Table table = table_of_steps();
  for (const Narrated& cause : violation.causes) {
    const logs::LogStep step = incident.timeline.step(cause.record.id);
    table.rows.push_back(
        incident.row(cause.record.at, cause.record.actor, step.source, cause.message + doubt(step.evidence)));
  }
  return table;
}

}  // namespace

std::vector<CheckFinding> findings_of(const Timeline& timeline) {
  std::vector<CheckFinding> findings;
  for (size_t index = 0; const Violation& violation : timeline.judgement.violations) {
    const logs::Evidence evidence = timeline.evidence[index++];
    auto same = std::ranges::find(findings, violation.check,
                                  [](const CheckFinding& each) { return each.violation.check; });
    if (same == findings.end()) {
      same = findings.insert(same, {violation, evidence, timeline.judgement.count(violation.check)});
    } else if (evidence == logs::Evidence::kSeen && same->evidence != evidence) {
      same->violation = violation;
      same->evidence = evidence;
    }
    same->last = violation.at;
  }
  for (CheckFinding& finding : findings) {
    finding.causes = root_causes(finding.violation, timeline);
    finding.violation = with_late_pass(finding.violation, timeline);
  }
  return findings;
}

void add_cause(Document& report, const PostMortem& incident) {
  const std::vector<Trouble>& troubles = incident.timeline.troubles;
  if (incident.findings.empty() && troubles.empty()) return;
  report.heading("Cause");
  std::set<RootCause::Kind> told;
  std::vector<Text> violations;
  for (const CheckFinding& finding : incident.findings) {
    for (const RootCause& cause : finding.causes) {
      if (told.insert(cause.kind).second)
        report.paragraph(fmt::format("{} ({}, {})", cause.sentence, incident.time(cause.at),
                                     incident.place(cause.source)));
    }
    violations.emplace_back(describe_finding(incident, finding));
  }
  for (const Trouble& trouble : troubles) {
    // The violation has the same error.
    if (trouble.kind != Trouble::Kind::kLoopsFailed ||
        !incident.timeline.judgement.violates(CheckKind::kAutoscalerStuck))
      report.paragraph(describe_trouble(incident, trouble));
  }
  if (violations.empty()) return;
  // A post-mortem has the steps once, in its timeline.
  report.list(incident.options.whole ? "" : "Violations", std::move(violations));
  const Violation& first = incident.findings.front().violation;
  if (!incident.options.whole) {
    report.heading(fmt::format("The steps to {}", name_of(first.check)));
    report.table(chain_table(incident, first));
  }
  report.mermaid(sequence_diagram(first, incident.time, StepsOf::kLogs));
}

}  // namespace scalerace::reports
