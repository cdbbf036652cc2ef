#include <fmt/core.h>

#include <algorithm>

#include "import/logs/guess/guess_scenario.h"
#include "import/logs/history/history.h"
#include "import/manifests/manifests.h"
#include "input/text.h"
#include "reports/html/pages.h"
#include "reports/timeline_report.h"
#include "tests/fuzz/properties.h"
#include "tests/fuzz/targets.h"

namespace scalerace::fuzz {

void manifests(std::string_view text) {
  const LoadRequest request{.manifests = {scratch_file("manifests.yaml", text)}, .lenient = true};
  Scenario read = ScenarioSource(request).scenario();
  // One with a warning may have a gap, which only `show` lets pass.
  if (!read.warnings.empty()) read = ScenarioSource({.manifests = request.manifests}).scenario();
  check_shown(read);
  read.duration = 30s;
  check_runs(read);
}

void terraform(std::string_view text) {
  manifests(text);
  if (!contains(text, "prior_state")) return;
  const std::vector<std::string> paths{scratch_file("plan.json", text)};
  const LoadRequest before{.manifests = paths,
                           .replace_manifests = true,
                           .read_manifests = std::make_shared<const Manifests>(paths, paths.front())};
  check_shown(ScenarioSource(before).scenario());
}

void series_file(std::string_view text) {
  // A first line of `#select NAME` picks one of several series.
  constexpr std::string_view kSelect = "#select ";
  std::vector<Override> changes;
  if (text.starts_with(kSelect)) {
    const std::string_view line = text.substr(0, text.find('\n'));
    changes.push_back({"workloads.w.load.cpu.select", fmt::format("!!str {}", line.substr(kSelect.size()))});
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  const std::string path = scratch_file("load.csv", text);
  const Scenario read =
      ScenarioSource::from_text("workloads: [{name: w, load: {cpu: {file: load.csv}}}]", path)
          .scenario(changes);
  check_shown(read);
}

void log_files(std::string_view text) {
  constexpr size_t kMostFiles = 3;
  logs::LineTexts texts;
  logs::LogRequest request{.year = 2024, .texts = &texts};
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = request.paths.size() + 1 < kMostFiles ? text.find('\f') : std::string_view::npos;
    request.paths.push_back(scratch_file(fmt::format("{}.log", request.paths.size()), text.substr(0, end)));
  }
  const logs::Logs read = logs::read_logs(request);
  const logs::History history(read);
  const Timeline timeline = judge_history(history);
  const reports::Document document = reports::document(timeline, {true, true});
  check_document(document);
  std::string json;
  reports::write_json(timeline, {true, true}, [&](std::string_view piece) { json += piece; });
  check_json(json);
  html::timeline_page(timeline, texts, document);
  const std::string guess = logs::guess_scenario(history);
  must_read("what --to-scenario wrote", [&] {
    try {
      ScenarioSource::from_text(guess).scenario();
    } catch (const InputError& error) {
      // Logs can show more than a scenario may hold, and `timeline` then warns. Any other refusal is a fault.
      if (!contains(error.what(), "the limit of")) throw;
    }
  });
}

}  // namespace scalerace::fuzz
