#pragma once

#include <bitset>
#include <optional>
#include <string>

#include "models/objects/step_series.h"
#include "sim/enum_names.h"

namespace scalerace {

// The times that a cron expression names.
struct Schedule {
  using Set = std::bitset<64>;

  Set minutes;
  Set hours;
  Set days;
  Set months;
  Set weekdays;             // from Sunday
  bool either_day = false;  // both `days` and `weekdays` are restricted, so one of them is enough
  Duration every{};         // of `@every`, in place of the sets
  // What to add to a time of the run to get the local time since 1970, in seconds.
  StepSeries clock;

  // The first that is at least `from`. kNever if there is none up to `until`.
  Time first(Time from, Time until) const;
};

enum class ConcurrencyPolicy { kAllow, kForbid, kReplace };
constexpr auto enum_names(ConcurrencyPolicy) { return std::array{"Allow", "Forbid", "Replace"}; }

// What a CronJob has beside its pods.
struct CronSpec {
  std::string expression;
  std::string time_zone;
  Schedule schedule;  // the reader works it out from those two and the scenario's `start`
  bool suspend = false;
  ConcurrencyPolicy concurrency = ConcurrencyPolicy::kAllow;
  std::optional<int> starting_deadline_seconds;
  int parallelism = 1;
  std::optional<int> active_deadline_seconds;
};

}  // namespace scalerace
