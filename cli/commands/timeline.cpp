#include "analysis/timeline/timeline.h"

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

Exit run_timeline(const Arguments& given, const TimelineArguments& own) {
  logs::LineTexts texts;
  logs::LogRequest request = own.request;
  if (given.html) request.texts = &texts;
  // The outputs are opened afterwards, or their drafts would be among the logs of a folder.
  const logs::Logs logs = logs::read_logs(request);
  std::optional<OutputFile> scenario_file = open_output(own.scenario, kScenarioOutput);
  std::optional<OutputFile> html_file = open_output(given.html, kPageOutput);
  const logs::History history(logs);
  const Timeline timeline = judge_history(history);

  const bool runnable =
      scenario_file && write_runnable(*scenario_file, *own.scenario, logs::guess_scenario(history));
  if (html_file)
    html_file->commit(
        html::timeline_page(timeline, texts, reports::document(timeline, {true, own.show_unread})));
  const reports::TimelineOptions options{given.format != Format::kText, own.show_unread};
  if (given.format == Format::kJson) {
    print(reports::json(timeline, options));
  } else {
    reports::Document report = reports::document(timeline, options);
    report.fits_a_comment = false;
    if (runnable) report.command("Replay it", {"scalerace", "run", as_argument(*own.scenario)});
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
           "scalerace timeline logs/ --to-scenario incident.yaml",
           "kubectl get events -o json | scalerace timeline -"},
          {required(list_option("LOG", "", "A log file, a folder of them, or - for standard input",
                                own->request.paths)),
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
