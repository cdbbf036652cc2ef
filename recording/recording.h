#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "recording/play.h"
#include "running/subject.h"
#include "trace/narration.h"

namespace scalerace::recording {

// The model's answer to a recording.
struct ModelMatch {
  int seeds = 0;
  int within = 0;     // of those, the ones whose every series is within the tolerance
  RunResult closest;  // the seed whose worst series is nearest
};

// The result of the command `record`.
struct Recording {
  ScenarioSummary summary;
  Scenario scenario;  // with `observed`, and the times of the first loop and sync
  ClockTime zero;
  std::vector<std::string> programs;  // that ran, with the releases that they report
  std::vector<std::string> exits;
  Judgement judgement;  // its distances are from the `observed` that the scenario came with, if any
  std::vector<Narrated> timeline;
  ModelMatch model;
  PlacementVerdict placement;

  std::shared_ptr<TemporaryFolder> folder;  // that holds the logs for now
  std::vector<std::filesystem::path> logs;
  std::string scenario_file;  // these two are set by whoever saves it
  std::string logs_folder;
};

// Throws InputError before anything starts if the scenario cannot be played, or a program is missing.
FoundPrograms prepare(const Subject& subject, const ProgramPaths& paths, const Location& where);

// Throws InputError if the run is void.
Recording make_recording(const Subject& subject, const NamedPolicy& policy, FoundPrograms programs,
                         const PlayOptions& options);

// The text of the scenario file.
std::string recorded_scenario(const Recording& recording);

}  // namespace scalerace::recording
