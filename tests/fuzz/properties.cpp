#include "tests/fuzz/properties.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reports/html/activity/recorder.h"
#include "reports/html/pages.h"
#include "reports/results.h"
#include "running/policy_choice.h"
#include "scenarios/format/writer.h"
#include "tests/support/files.h"

namespace scalerace::fuzz {
namespace {

constexpr int64_t kMostObjects = 300;
constexpr int64_t kMostRecords = 3'000;
constexpr int64_t kMostRecordsAtOnce = 100'000;

// Ends a run at the first new instant after its work is spent.
class WorkLimit : public Observer {
 public:
  struct Spent {
    Time at;  // the last instant that was run whole
  };

  void on_record(const Record& record) override {
    if (record.id.value > kMostRecords && record.at > last_) throw Spent{last_};
    ensure(record.id.value < kMostRecordsAtOnce, "time passes");
    last_ = record.at;
  }

 private:
  Time last_{};
};

// The nodes and pods that may come into being within one instant.
int64_t objects_in(const Scenario& scenario) {
  int64_t objects = std::ssize(scenario.groups) + std::ssize(scenario.workloads);
  for (const NodeGroupSpec& group : scenario.groups) objects += std::max(group.size, group.min);
  for (const WorkloadSpec& workload : scenario.workloads) {
    objects += std::max(workload.replicas, workload.hpa ? workload.hpa->min_replicas : 0);
  }
  int largest_step = 0;
  for (const Event& event : scenario.events) {
    if (const auto* scale = std::get_if<action::Scale>(&event.action))
      largest_step = std::max(largest_step, scale->replicas);
    if (const auto* resize = std::get_if<action::Resize>(&event.action))
      largest_step = std::max(largest_step, resize->size);
  }
  return objects + largest_step;
}

// Throws WorkLimit::Spent.
void run_and_report(const Scenario& scenario, const NamedPolicy& policy) {
  const Subject subject(scenario, {});
  WorkLimit limit;
  html::Recorder recorder(subject.scenario(), subject.simulation().names());
  const SingleResult result = run_single(subject, policy, scenario.seed, {&limit, &recorder});
  const reports::Document document = reports::document(result, true);
  check_document(document);
  check_json(reports::json(result));
  html::run_page(result, recorder.activity(), document);
}

}  // namespace

void check_shown(const Scenario& scenario) {
  if (std::ssize(scenario.groups) + std::ssize(scenario.workloads) > kMostObjects) return;
  const Value shown = to_value(scenario);
  const std::string text = to_yaml(shown);
  const Scenario again =
      must_read("what show wrote", [&] { return ScenarioSource::from_text(text).scenario(); });
  ensure(to_value(again) == shown, "what show wrote reads back alike");
}

void check_runs(const Scenario& scenario, const NamedPolicy& policy) {
  if (objects_in(scenario) > kMostObjects) return;
  try {
    run_and_report(scenario, policy);
  } catch (const WorkLimit::Spent& spent) {
    if (spent.at <= 0s) return;
    Scenario shorter = scenario;
    shorter.duration = spent.at;
    run_and_report(shorter, policy);
  }
}

void check_runs(const Scenario& scenario) { check_runs(scenario, PolicyChoice().for_scenario(scenario)); }

void check_document(const reports::Document& document) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' && byte != '\n'; };
  ensure(std::ranges::none_of(reports::to_text(document), is_control), "text holds no control character");
  ensure(std::ranges::none_of(reports::to_markdown(document), is_control),
         "Markdown holds no control character");
}

void check_json(std::string_view text) { ensure(nlohmann::json::accept(text), "the JSON is well formed"); }

std::string scratch_file(std::string_view name, std::string_view content) {
  static const testing::ScratchFolder folder;
  return folder.write(name, content);
}

}  // namespace scalerace::fuzz
