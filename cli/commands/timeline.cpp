#include "analysis/timeline/timeline.h"

#include <algorithm>

#include "cli/console.h"
#include "cli/output_file.h"
#include "import/load.h"
#include "import/logs/guess/guess_scenario.h"
#include "import/logs/history/history.h"
#include "input/input_error.h"
#include "reports/html/pages.h"
#include "reports/timeline_report.h"
#include "running/subject.h"

namespace scalerace::cli {
namespace {

// Logs can show more than a scenario may hold. The file is written even so, since an edit fixes it.
bool write_runnable(OutputFile& file, const std::string& path, const std::string& text) {
  file.commit(text);
  try {
    ScenarioSource::from_text(text, path).scenario();
    return true;
  } catch (const InputError& error) {
    warn("edit the scenario before you replay it: " + in_one_line(error));
    return false;
  }
}

struct TimelineArguments {
  logs::LogRequest request;
  bool show_unread = false;
  std::optional<std::string> scenario;
};

std::vector<std::string> input_arguments(const Arguments& given, const logs::LogRequest& request) {
  std::vector<std::string> words(request.paths.size());
  std::ranges::transform(request.paths, words.begin(), as_argument);
  for (const std::string& path : given.load.manifests) words.insert(words.end(), {"-f", as_argument(path)});
  if (request.year) words.insert(words.end(), {"--year", std::to_string(*request.year)});
  if (request.zone) words.push_back("--tz=" + *request.zone);
  return words;
}

Exit run_timeline(const Arguments& given, const TimelineArguments& own) {
  const bool logs_are_piped = std::ranges::count(own.request.paths, "-") > 0;
  if (std::ranges::count(given.load.manifests, "-") > (logs_are_piped ? 0 : 1))
    throw InputError({}, "standard input is named more than once",
                     "Save all but one of those inputs to files.");
  logs::Declared declared(given.load.manifests);
  logs::LineTexts texts;
  logs::LogRequest request = own.request;
  if (given.html) request.texts = &texts;
  // The outputs are opened afterwards, or their drafts would be among the logs of a folder.
  const logs::Logs logs = logs::read_logs(request);
  std::optional<OutputFile> scenario_file = open_output(own.scenario, kScenarioOutput);
  std::optional<OutputFile> html_file = open_output(given.html, kPageOutput);
  reports::TimelineOptions options{true, own.show_unread, input_arguments(given, own.request)};

  auto history = std::make_unique<const logs::History>(logs, std::move(declared));
  if (scenario_file && write_runnable(*scenario_file, *own.scenario, logs::guess_scenario(*history)))
    options.scenario = as_argument(*own.scenario);
  const Timeline timeline = judge_history(std::move(history));

  if (html_file)
    html_file->commit(html::timeline_page(timeline, texts, reports::document(timeline, options)));
  options.whole = given.format != Format::kText;
  if (given.format == Format::kJson) {
    reports::write_json(timeline, options, [](std::string_view piece) { print(piece); });
  } else {
    reports::Document report = reports::document(timeline, options);
    report.fits_a_comment = false;
    if (!options.scenario.empty()) report.command("Replay it", {"scalerace", "run", options.scenario});
    print(report, given.format);
  }
  return Exit::kClean;
}

}  // namespace

Command make_timeline(Arguments& given) {
  const auto own = std::make_shared<TimelineArguments>();
  return {"timeline",
          "Rebuild an incident from the controllers' logs, and judge it like a run",
          {"scalerace timeline ca.log mcm.log.gz --format markdown",
           "scalerace timeline logs/ -f shoot.yaml --to-scenario incident.yaml",
           "kubectl get events -o json | scalerace timeline -"},
          {required(list_option("LOG", "", "A log file, a folder of them, or - for standard input",
                                own->request.paths)),
           manifests_option(given),
           count_option("--year", "The year in which the logs begin, if no line gives it", 1970, 2200,
                        [own](int year) { own->request.year = year; }),
           text_option("--tz", "ZONE",
                       "The zone of times without one, such as Europe/Berlin or +01:00 (default: UTC)",
                       own->request.zone),
           flag_option("--unread", "Show the lines that are in no known form", own->show_unread),
           text_option("--to-scenario", "FILE", "Also write a scenario that does what the logs show",
                       own->scenario),
           format_option(given), html_option(given)},
          [&given, own] { return run_timeline(given, *own); }};
}

}  // namespace scalerace::cli
