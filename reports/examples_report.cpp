#include <algorithm>
#include <utility>

#include "reports/results.h"

namespace scalerace::reports {

Document document(const std::vector<Example>& all) {
  // What a newcomer wants comes first.
  std::vector<Example> examples = all;
  std::ranges::stable_sort(examples, {}, [](const Example& example) {
    return std::pair(example.section != "start", example.section != "incidents");
  });
  Document report;
  for (auto example = examples.begin(); example != examples.end();) {
    const std::string_view section = example->section;
    Table table{.columns = {{"Name"}, {"What it shows"}}, .titled = false};
    for (; example != examples.end() && example->section == section; ++example) {
      const std::string description = example->description();
      const size_t stop = description.find(". ");
      table.rows.push_back(
          {std::string(example->name), description.substr(0, stop == std::string::npos ? stop : stop + 1)});
    }
    if (!section.empty()) report.heading(std::string(section));
    report.table(std::move(table));
  }
  report.paragraph("Run one with `scalerace run NAME`, or print it with `scalerace examples NAME`.");
  return report;
}

}  // namespace scalerace::reports
