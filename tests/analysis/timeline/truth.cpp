#include "tests/analysis/timeline/truth.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "checks/distance.h"
#include "import/load.h"
#include "import/logs/forms/log_stream.h"
#include "models/mcm/decisions.h"

namespace scalerace::testing {
namespace {

// An entry stands for the records of one moment, and a line follows the reply to its write.
constexpr Duration kLeeway = 2s;

std::string file_or_gzip(const std::filesystem::path& path) {
  return exists(path) ? path.string() : path.string() + ".gz";
}

// Steps within a tenth of a second are one in a scenario, so a step may pass over the value.
bool steps_through(const StepSeries& steps, int from, int to, Time at) {
  for (size_t index = 1; index < steps.size(); ++index) {
    const int64_t sign = to > from ? 1 : -1;
    if (std::chrono::abs(steps[index].at - at) <= kLeeway && sign * steps[index - 1].value < sign * to &&
        sign * to <= sign * steps[index].value)
      return true;
  }
  return false;
}

}  // namespace

std::string text_of(const std::filesystem::path& log) {
  std::string text;
  logs::LogStream stream(log);
  while (const auto line = stream.next_line()) text.append(line->text).append("\n");
  return text;
}

std::vector<std::string> logs_in(const std::filesystem::path& folder) {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (contains(entry.path().filename().string(), ".log")) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

bool Truth::exists_for(const std::filesystem::path& folder) {
  return is_directory(folder) &&
         (exists(folder / "t0") || std::filesystem::exists(folder.string() + ".yaml"));
}

Truth::Truth(const std::filesystem::path& folder) {
  if (exists(folder / "t0")) {
    read_changes(folder);
  } else {
    read_series(folder.string() + ".yaml");
  }
}

void Truth::read_changes(const std::filesystem::path& folder) {
  zero_ = parse_rfc3339(trimmed(read_file(folder / "t0"))).value();
  const std::string text = text_of(file_or_gzip(folder / "observed.jsonl"));
  for (const std::string_view line : tokens_of(text, "\n")) {
    const auto json = nlohmann::json::parse(line);
    const Time at = std::chrono::round<Duration>(std::chrono::duration<double>(json["t"].get<double>()));
    const std::string by = json.contains("by") && json["by"].is_string() ? json["by"].get<std::string>() : "";
    const Change& change =
        changes_.emplace_back(Change{at, json["kind"], json["name"], json["field"], json["to"].dump(), by});
    end_ = std::max(end_, at);
    if (change.field != "desired" && (change.kind != "MachineDeployment" || change.field != "replicas"))
      continue;
    StepSeries& steps = series_["nodeGroups." + change.name + ".target"];
    if (steps.empty()) steps.push_back({0s, json["from"].get<int>()});
    steps.push_back({at, json["to"].get<int>()});
  }
  // Whatever the logs claim after the last change did not happen either.
  end_ += 1min;
}

void Truth::read_series(const std::filesystem::path& scenario) {
  const std::string text = read_file(scenario);
  zero_ = parse_rfc3339(before_last(after_last(cut(text, '\n').first, ' '), '.')).value();
  const Scenario recorded = ScenarioSource::from_text(text).scenario();
  end_ = recorded.duration;
  for (const NamedSeries& series : recorded.observed.value().series) series_[series.name] = series.steps;
}

bool Truth::has_change(std::string_view kind, std::string_view name, std::string_view field,
                       std::string_view to, Time from, Time until) const {
  return std::ranges::any_of(changes_, [&](const Change& change) {
    return change.at >= from && change.at <= until && change.kind == kind && change.name.starts_with(name) &&
           change.field == field && contains(change.to, to);
  });
}

bool Truth::has_write(const Record& record, Time at, const Names& names) const {
  const auto& write = *record.as<record::TargetChanged>();
  const std::string& group = names.of(write.group);
  const auto series = series_.find("nodeGroups." + group + ".target");
  if (series == series_.end() || !steps_through(series->second, write.from, write.to, at)) return false;
  return changes_.empty() || std::ranges::any_of(changes_, [&](const Change& change) {
           const bool by_autoscaler = is_one_of(change.by, {"ca", "cluster-autoscaler"});
           return std::chrono::abs(change.at - at) <= kLeeway && change.name == group &&
                  change.to == std::to_string(write.to) &&
                  by_autoscaler == (write.reason != SizeReason::kResize);
         });
}

bool Truth::has_machine_change(const std::string& name, MachineChange change, Time at) const {
  const auto has = [&](std::string_view field, std::string_view to) {
    return has_change("Machine", name, field, to, at - kLeeway, at + kLeeway);
  };
  switch (change) {
    case MachineChange::kCreated: return has("created", "true");
    case MachineChange::kCreateError: return has("phase", "CrashLoopBackOff");
    case MachineChange::kTimedOut:
    case MachineChange::kUnhealthy: return has("phase", "Failed");
    case MachineChange::kMarked: return has("priority", "1");
    case MachineChange::kUnmarked: return has("priority", "3");
    case MachineChange::kGone: return has("deleted", "true");
    default: return false;
  }
}

std::optional<bool> Truth::objects_show(const Record& record, Time at, const Names& names) const {
  const auto machines = machines_of(record);
  const std::string name = machines.empty() ? "" : names.of(group_of(record), machines.front());
  const Time from = at - kLeeway;
  const Time until = at + kLeeway;
  if (const auto* machine = record.as<record::MachineChanged>())
    return has_machine_change(name, machine->change, at);
  if (const auto* deletion = record.as<record::MachineDeleting>()) {
    const bool has_node = std::ranges::any_of(
        changes_, [&](const Change& change) { return change.kind == "Node" && change.name == name; });
    const bool failed = has_change("Machine", name, "phase", "Failed", 0s, until);
    return has_change("Machine", name, "deleting", "true", from, until) &&
           (has_node || !deletion->registered) && failed == (deletion->reason == DeletionReason::kFailed) &&
           deletion->reason != DeletionReason::kRollout;
  }
  if (record.is<record::NodeChanged>()) return has_change("Node", name, "ready", "true", from, until);
  if (record.is<record::ScaleDownStarted>())
    return has_change("Node", name, "taint", "ToBeDeleted", 0s, until);
  if (const auto* set = record.as<mcm::MachineSetFrozen>())
    return has_change("MachineSet", names.of(set->group), "frozen", set->frozen ? "true" : "false", from,
                      until);
  if (const auto* pass = record.as<mcm::MachineSetActed>(); pass != nullptr && pass->active > pass->replicas)
    return has_change("MachineSet", names.of(pass->group), "replicas", std::to_string(pass->replicas), 0s,
                      until);
  if (const auto* request = record.as<record::Request>(); request != nullptr && request->committed)
    return has_change("MachineDeployment", names.of(request->group), "replicas", "", from, until);
  return std::nullopt;
}

// What a controller only saw or decided changes no object, and cannot be checked.
bool Truth::bears_out(const Record& record, Time at, const Names& names) const {
  ++claims_checked_;
  if (record.is<record::TargetChanged>()) return has_write(record, at, names);
  if (const auto* write = record.as<record::ReplicasChanged>()) {
    const auto series = series_.find("workloads." + names.of(write->workload) + ".replicas");
    return series != series_.end() && steps_through(series->second, write->from, write->to, at);
  }
  if (const std::optional<bool> holds = changes_.empty() ? std::nullopt : objects_show(record, at, names))
    return *holds;
  --claims_checked_;
  return true;
}

std::vector<std::string> Truth::contradictions(const Incident& incident) const {
  const Timeline& timeline = incident.timeline;
  const Duration offset = incident.logs.start.value() - zero_;
  std::vector<std::string> found;
  const auto check = [&](const Record& record, Time told_at, const std::string& message) {
    const Time at = told_at + offset;
    // The cluster is set up before time 0, and taken down after the end.
    if (at < kLeeway || at > end_ - kLeeway || bears_out(record, at, timeline.names)) return;
    const logs::Source source = timeline.step(record.id).source;
    found.push_back(
        fmt::format("{}:{} at {}: {}", timeline.file_of(source), source.line, format_rounded(at), message));
  };
  for (const TimelineEntry& entry : incident.entries()) {
    for (const Record& record : entry.records) {
      if (entry.evidence == logs::Evidence::kSeen) check(record, entry.at, entry.message);
    }
  }
  for (size_t index = 0; index < timeline.evidence.size(); ++index) {
    for (const Narrated& cause : timeline.judgement.violations[index].causes) {
      if (timeline.evidence[index] == logs::Evidence::kSeen)
        check(cause.record, cause.record.at, cause.message);
    }
  }
  return found;
}

std::vector<std::string> Truth::wrong_targets(const Incident& incident) const {
  constexpr Duration kTolerance = 15s;
  const Duration offset = incident.logs.start.value() - zero_;
  const std::vector<NamedSeries>& rebuilt = incident.timeline.judgement.series;
  std::vector<std::string> wrong;
  for (const auto& [name, recorded] : series_) {
    if (!name.ends_with(".target")) continue;
    const auto found = std::ranges::find(rebuilt, name, &NamedSeries::name);
    StepSeries steps{{0s, -1}};
    for (const Step& step : found != rebuilt.end() ? found->steps : StepSeries()) {
      if (step.at == 0s || step.at + offset <= 0s) {
        steps.front().value = step.value;
      } else {
        steps.push_back({step.at + offset, step.value});
      }
    }
    if (distance_between(recorded, steps, end_ - kTolerance).value_or(kNever) > kTolerance)
      wrong.push_back(name);
  }
  return wrong;
}

}  // namespace scalerace::testing
