#pragma once

#include <string>
#include <vector>

#include "analysis/compare.h"
#include "analysis/drill/drill.h"
#include "analysis/sweep.h"
#include "analysis/timeline/timeline.h"
#include "import/logs/line_texts.h"
#include "reports/document/document.h"
#include "reports/html/activity/activity.h"
#include "reports/html/drawing/markup.h"
#include "running/single.h"

// Self-contained pages. Each takes the command's own `report`, and draws its figures between that report's
// verdict and the rest of it.
namespace scalerace::html {

std::string run_page(const SingleResult& result, const Activity& activity, const reports::Document& report);

// `activities[scenario][policy]` is that of the shown seed. A scenario that was not run needs none.
std::string compare_page(const CompareResult& result, const std::vector<std::vector<Activity>>& activities,
                         const reports::Document& report);

std::string timeline_page(const Timeline& timeline, const logs::LineTexts& texts,
                          const reports::Document& report);

// It replays the runs of the worst findings.
std::string drill_page(const drill::Result& result, const NamedPolicy& policy,
                       const reports::Document& report);

std::string sweep_page(const SweepResult& result, const reports::Document& report);

// The first paragraphs or list under this heading of the report, with the heading. Empty if it has none.
Markup excerpt(const reports::Document& report, std::string_view heading);

// The whole file: the report's verdict, the warnings, the figures, and then the rest of the report.
// `beside_verdicts` has what follows each verdict at once, in their order.
std::string frame_page(std::string_view command, std::string_view subject, const Markup& figures,
                       const reports::Document& report, const std::vector<std::string>& warnings = {},
                       const std::vector<Markup>& beside_verdicts = {});

}  // namespace scalerace::html
