#include <unistd.h>

#include <fstream>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/options.h"
#include "cli/output_file.h"
#include "cli/report.h"
#include "cli/signals.h"

namespace scalerace::cli {
namespace {

namespace fs = std::filesystem;

// A bad --out must not cost a run of many minutes. Nothing is left of the trial.
void require_writable_folder(const fs::path& folder) {
  fs::path existing = fs::absolute(folder);
  std::error_code unknown;
  while (!fs::exists(existing, unknown) && existing.has_relative_path()) existing = existing.parent_path();
  if (fs::is_directory(existing, unknown) && access(existing.c_str(), W_OK | X_OK) == 0) return;
  throw InputError({folder}, "this folder cannot be made or written to",
                   "Give --out a folder that you may write to.");
}

// A scenario's name may hold anything, also `../`.
std::string file_stem(const std::string& name) {
  std::string stem = name.substr(0, 100);
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '.'; }, '-');
  return stem.empty() || std::isalnum(static_cast<unsigned char>(stem.front())) == 0 ? "recording" + stem
                                                                                     : stem;
}

// The scenario gets the first name whose folder of logs is free, so that several runs can share --out.
void save(recording::Recording& result, const fs::path& out) {
  const std::string stem = file_stem(result.summary.name);
  std::error_code error;
  fs::create_directories(out, error);
  fs::path logs = out / stem;
  for (int number = 2; fs::exists(logs.string() + ".yaml", error) || !fs::create_directory(logs, error);
       ++number) {
    if (error && error != std::errc::file_exists)
      throw InputError({logs}, "this folder cannot be made: " + error.message(),
                       "Give --out a folder that you may write to.");
    logs = out / (stem + "-" + std::to_string(number));
  }
  for (const fs::path& log : result.logs) {
    OutputFile copy(logs / log.filename(), {});
    copy.stream() << std::ifstream(log).rdbuf();
    copy.commit();
  }
  result.logs_folder = logs;
  result.scenario_file = save_scenario(logs.string() + ".yaml", recording::recorded_scenario(result));
}

Exit run_record(const Arguments& given, const recording::ProgramPaths& paths) {
  const Subject subject(given.input());
  const NamedPolicy policy = given.only_policy(subject.scenario());
  const recording::FoundPrograms programs =
      recording::prepare(subject, paths, {given.load.scenario.value_or("")});
  require_writable_folder(*given.out);
  try {
    recording::Recording result =
        recording::make_recording(subject, policy, programs, {stop_on_interrupt(), tell});
    save(result, *given.out);
    print_result(result, given.format, result.summary.warnings, given.format == Format::kMarkdown);
    return result.judgement.violations.empty() ? Exit::kClean : Exit::kFound;
  } catch (const recording::Interrupted&) {
    return Exit::kInterrupted;
  }
}

}  // namespace

Command make_record(Arguments& given) {
  const auto paths = std::make_shared<recording::ProgramPaths>();
  return {"record",
          "Play a scenario on the real programs in real time, and compare the model with them",
          {"scalerace record incident.yaml --programs bin --out recordings",
           "scalerace record incident.yaml --programs bin --program cluster-autoscaler=./patched --out "
           "recordings"},
          {scenario_option(given), manifests_option(given), set_option(given),
           text_option("--programs", "DIR",
                       "The folder that holds etcd, kube-apiserver and the other programs", paths->folder),
           list_option("--program", "NAME=PATH", "One program, in place of that in the folder", paths->named),
           required(text_option("--out", "DIR", "The folder for the scenario with `observed`, and the logs",
                                given.out)),
           format_option(given)},
          [&given, paths] { return run_record(given, *paths); }};
}

}  // namespace scalerace::cli
