// Jobs, CronJobs and hooks: the objects that need not stand for running pods.

#include "import/manifests/workloads/workloads.h"
#include "input/date_time.h"

namespace scalerace::manifests {
namespace {

bool is_idle_job(const Value& job) {
  const auto ends_it = [](const Value& condition) {
    return is_one_of(condition["type"].text(), {"Complete", "Failed"}) && is_true(condition["status"]);
  };
  return is_true(job["spec"]["suspend"]) || job["status"]["completionTime"].is_scalar() ||
         std::ranges::any_of(job["status"]["conditions"].items(), ends_it);
}

bool lists_any(const Value& annotation, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(tokens_of(annotation.text(), ", "),
                             [&](std::string_view word) { return is_one_of(word, words); });
}

// The controller calls a Job after its CronJob and the minutes since 1970.
bool is_run_of_cron_job(const ObjectId& id, const Workload& job, const Inventory& inventory) {
  if (!job.is_inferred) {
    const std::optional<ObjectId> owner = controller_of(job.object, id.name_space);
    return owner && owner->kind == "CronJob" && inventory.has(*owner);
  }
  return value_of(after_last(id.name, '-')) > 0 &&
         inventory.has({id.name_space, std::string(before_last(id.name, '-')), "CronJob"});
}

void read_last_run_time(Workload& workload, const Value& job, Notes& notes) {
  const Value& status = workload.object["status"];
  const std::optional<ClockTime> began = parse_rfc3339(status["lastScheduleTime"].text());
  const std::optional<ClockTime> ended = parse_rfc3339(status["lastSuccessfulTime"].text());
  if (!began || !ended || *ended <= *began || *ended - *began > limits::kDuration) return;
  const int at_once = std::max(1, value_of(job["parallelism"].text()));
  const int turns = (std::max(1, value_of(job["completions"].text())) + at_once - 1) / at_once;
  workload.fields.set("runTime",
                      text_at(format_duration((*ended - *began) / turns), status["lastSuccessfulTime"]));
  notes.assumptions.add_about(workload.name,
                              "unless runTime is given, each Job takes as long as the last did.");
}

}  // namespace

// A Deployment that a hook installs stays, unless it is deleted once the hook has succeeded.
bool is_passing_hook(const ObjectId& id, const Value& object) {
  const Value& annotations = object["metadata"]["annotations"];
  const Value phases = first_given({annotations["argocd.argoproj.io/hook"], annotations["helm.sh/hook"]});
  if (phases.text().empty()) return false;
  if (is_one_of(id.kind, {"Job", "Pod"})) return true;
  if (is_live(object)) return false;
  return !lists_any(phases, {"pre-install", "post-install", "pre-upgrade", "post-upgrade", "PreSync", "Sync",
                             "PostSync"}) ||
         lists_any(annotations["helm.sh/hook-delete-policy"], {"hook-succeeded"}) ||
         lists_any(annotations["argocd.argoproj.io/hook-delete-policy"], {"HookSucceeded"});
}

std::string_view why_not_standing(const ObjectId& id, const Workload& workload, const Inventory& inventory) {
  if (is_passing_hook(id, workload.object)) return kLeftOutAsHook;
  if (id.kind != "Job") return {};
  if (is_run_of_cron_job(id, workload, inventory)) return "left out, as an earlier run of a CronJob.";
  return is_idle_job(workload.object) ? "left out, as a Job that is finished or suspended." : "";
}

void read_job(Workload& workload, Reading& reading) {
  const Value& spec = workload.object["spec"];
  const int parallelism = reading.needed.count_in(spec, "parallelism").value_or(1);
  const int completions = reading.needed.count_in(spec, "completions").value_or(parallelism);
  workload.fields.set("replicas", integer_at(std::min(parallelism, completions), spec));
  if (completions > parallelism) workload.fields.set("completions", spec["completions"]);
  if (spec["activeDeadlineSeconds"].is_null()) return;
  reading.notes.ignore(fmt::format("workloads.{}.activeDeadlineSeconds", workload.name),
                       "a plain Job's pods run for their runTime", spec["activeDeadlineSeconds"]);
}

void read_cron_job(Workload& workload, Reading& reading) {
  const Value& spec = workload.object["spec"];
  const std::initializer_list<std::string_view> own{"schedule", "timeZone", "suspend", "concurrencyPolicy",
                                                    "startingDeadlineSeconds"};
  warn_of_typos(spec, own, reading.notes);
  for (const std::string_view field : own) put(workload.fields, field, reading.needed.value_in(spec, field));
  const Value& job = spec["jobTemplate"]["spec"];
  for (const char* field : {"parallelism", "completions", "activeDeadlineSeconds"})
    put(workload.fields, field, reading.needed.value_in(job, field));
  read_last_run_time(workload, job, reading.notes);
}

}  // namespace scalerace::manifests
