#pragma once

#include <string>
#include <vector>

#include "reports/document/document.h"
#include "reports/document/words.h"
#include "scenarios/checks/judgement.h"
#include "scenarios/run/subject.h"

// The parts that several reports share.
namespace scalerace::reports {

inline TimeFormat time_format(const ScenarioSummary& scenario) { return {scenario.start, scenario.duration}; }

// The steps that led to a violation, as a table and, in Markdown, as a sequence diagram.
void add_causes(Document& document, const Violation& violation, const TimeFormat& time);
std::string sequence_diagram(const Violation& violation, const TimeFormat& time);

// A line of blocks for each of the series that change most, and a mark under them for each violation.
void add_chart(Document& document, const std::vector<NamedSeries>& series,
               const std::vector<Violation>& violations, Duration duration, const TimeFormat& time);

// Such as `Cluster Autoscaler 1.19.0 (backed by a recording), MCM 0.50.0 (no recording)`.
std::string describe_releases(const std::vector<ModelledRelease>& releases);

// The hard placement rules that are not modelled. They belong beside the verdict.
void add_placement_warning(Document& document, const ScenarioSummary& scenario);

// The releases, the assumptions and what is ignored.
void add_basis(Document& document, const ScenarioSummary& scenario);

}  // namespace scalerace::reports
