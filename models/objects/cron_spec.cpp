#include "models/objects/cron_spec.h"

namespace scalerace {
namespace {

using LocalTime = std::chrono::sys_time<Duration>;

// That time itself if the schedule has it, or else the next that it might have.
LocalTime next_candidate(const Schedule& schedule, LocalTime time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const bool has_day = schedule.days[unsigned{date.day()}];
  const bool has_weekday = schedule.weekdays[std::chrono::weekday(day).c_encoding()];
  const bool is_its_day = schedule.either_day ? has_day || has_weekday : has_day && has_weekday;
  if (!schedule.months[unsigned{date.month()}] || !is_its_day) return day + 24h;
  const auto hour = std::chrono::floor<std::chrono::hours>(time);
  if (!schedule.hours[static_cast<size_t>((hour - day) / 1h)]) return hour + 1h;
  const auto minute = std::chrono::floor<std::chrono::minutes>(time);
  const bool is_its_minute = schedule.minutes[static_cast<size_t>((minute - hour) / 1min)];
  return is_its_minute && time == minute ? time : LocalTime(minute + 1min);
}

}  // namespace

// SpecSchedule.Next of robfig/cron. A local time that the clocks skip never comes, and a repeated one comes
// twice.
Time Schedule::first(Time from, Time until) const {
  if (every > 0s) {
    const Time next = std::max<int64_t>(1, (from + every - 1us) / every) * every;
    return next <= until ? next : kNever;
  }
  for (Time time = from; time <= until;) {
    const LocalTime local(time + value_at(clock, time) * 1s);
    const Duration wait = next_candidate(*this, local) - local;
    if (wait == 0s) return time;
    const auto change = std::ranges::upper_bound(clock, time, {}, &Step::at);
    time = std::min(time + wait, change == clock.end() ? kNever : change->at);
  }
  return kNever;
}

}  // namespace scalerace
