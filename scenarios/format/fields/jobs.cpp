#include "scenarios/format/fields/declarations.h"

namespace scalerace::fields {
namespace {

// Other kinds are written without it.
Binding of_cron_job(const WorkloadSpec& spec, Binding binding) {
  binding.write = [&spec, write = binding.write] {
    return spec.kind == WorkloadKind::kCronJob ? write() : Value();
  };
  return binding;
}

void refuse_fields(const WorkloadSpec& spec, const Value& value, std::initializer_list<const char*> keys,
                   const char* hint) {
  for (const char* key : keys) {
    if (value[key].is_null()) continue;
    throw InputError(value[key].where(), fmt::format("a {} has no `{}`", name_of(spec.kind), key), hint);
  }
}

}  // namespace

Fields job_fields(WorkloadSpec& spec) {
  CronSpec& cron = spec.cron;
  return {
      {"runTime", optional(spec.run_time, delay), "How long each pod of a Job or a CronJob runs.", false,
       "beyond the end; `1m` for a CronJob"},
      {"completions", optional_integer(spec.completions),
       "How many pods of a Job, or of each Job of a CronJob, must run to their end.", false,
       "as many as run at once"},
      {"schedule", text_unless_empty(cron.expression),
       "When a CronJob starts a Job: five cron fields, or a word such as `@daily`. The scenario's `start` "
       "gives the clock."},
      {"timeZone", text_unless_empty(cron.time_zone), "The zone of the schedule, such as `Europe/Berlin`.",
       false, "UTC"},
      {"suspend", of_cron_job(spec, truth(cron.suspend)), "Whether the CronJob starts nothing."},
      {.name = "concurrencyPolicy",
       .binding = of_cron_job(spec, choice(cron.concurrency)),
       .help = "If the CronJob's last Job is still active, the next runs beside it, waits for it or ends it.",
       .default_text = "`Allow`"},
      {"startingDeadlineSeconds", optional_integer(cron.starting_deadline_seconds),
       "How late the CronJob may start a Job."},
      {"parallelism", of_cron_job(spec, integer(cron.parallelism, 0, limits::kPods)),
       "How many pods each Job of the CronJob runs at once. A plain Job has `replicas`.", false, "`1`"},
      {"activeDeadlineSeconds", optional_integer(cron.active_deadline_seconds),
       "How long each Job of the CronJob may be active, waiting included."},
  };
}

void complete_job(WorkloadEntry& entry, const Value& value) {
  WorkloadSpec& spec = entry.spec;
  if (!is_any(spec.kind, WorkloadKind::kJob, WorkloadKind::kCronJob))
    refuse_fields(spec, value, {"runTime", "completions"}, "Add `kind: Job`, or leave it out.");
  if (spec.kind != WorkloadKind::kCronJob) {
    spec.replicas = std::min(spec.replicas, spec.completions.value_or(spec.replicas));
    return refuse_fields(spec, value,
                         {"schedule", "timeZone", "suspend", "concurrencyPolicy", "startingDeadlineSeconds",
                          "parallelism", "activeDeadlineSeconds"},
                         "Add `kind: CronJob`, or leave it out.");
  }
  if (std::ranges::any_of(entry.replicas, [](const Step& step) { return step.value > 0; }))
    refuse_fields(spec, value, {"replicas"}, "Give the pods of each of its Jobs as `parallelism`.");
  spec.replicas = 0;
  if (!spec.cron.expression.empty()) return;
  throw InputError(value.where(), fmt::format("CronJob {} has no `schedule`", backticked(spec.name)),
                   "Give one, such as `schedule: 30 2 * * *`.");
}

}  // namespace scalerace::fields
