#pragma once

#include <fmt/format.h>

#include <set>
#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"
#include "import/logs/guess/guess_scenario.h"
#include "import/logs/history/history.h"
#include "input/text.h"
#include "reports/timeline_report.h"
#include "tests/support/files.h"

namespace scalerace::testing {

using Checks = std::set<std::string>;

// Some logs, and all that is made of them.
struct Incident {
  explicit Incident(std::vector<std::string> paths, const std::vector<std::string>& manifests = {})
      : logs(logs::read_logs({std::move(paths)})), history(logs, logs::Declared(manifests)) {}

  // Messages, each at its second of one day.
  static Incident of(const std::vector<std::pair<double, std::string>>& lines) {
    std::string text;
    for (const auto& [at, message] : lines) {
      const int minutes = static_cast<int>(at) / 60;
      text += fmt::format("I0314 {:02}:{:02}:{:09.6f} 1 a.go:1] {}\n", minutes / 60, minutes % 60,
                          at - minutes * 60, message);
    }
    const ScratchFolder folder;
    return Incident({folder.write("any", text)});
  }

  std::vector<int64_t> values(const std::string& series) const {
    std::vector<int64_t> all;
    for (const NamedSeries& one : timeline.judgement.series) {
      if (one.name != series) continue;
      for (const Step& step : one.steps) all.push_back(step.value);
    }
    return all;
  }
  std::vector<int64_t> targets(const std::string& group) const {
    return values("nodeGroups." + group + ".target");
  }

  std::vector<TimelineEntry> entries() const {
    std::vector<TimelineEntry> all;
    timeline.for_each_entry([&](const TimelineEntry& entry) { all.push_back(entry); });
    return all;
  }
  // The entries that have these words.
  std::vector<TimelineEntry> telling(std::string_view words) const {
    std::vector<TimelineEntry> all = entries();
    std::erase_if(all, [&](const TimelineEntry& entry) { return !contains(entry.message, words); });
    return all;
  }
  std::string headline() const { return reports::headline(timeline).text; }
  std::string post_mortem() const { return reports::to_markdown(reports::document(timeline, {true})); }

  // A suspected one has a question mark.
  Checks violations() const {
    Checks names;
    for (size_t index = 0; index < timeline.evidence.size(); ++index) {
      names.insert(fmt::format("{}{}", name_of(timeline.judgement.violations[index].check),
                               timeline.evidence[index] == logs::Evidence::kSeen ? "" : "?"));
    }
    return names;
  }

  logs::Logs logs;
  logs::History history;
  Timeline timeline = judge_history(history);
};

}  // namespace scalerace::testing
