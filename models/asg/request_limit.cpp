#include "models/asg/request_limit.h"

#include <fmt/format.h>

#include <algorithm>

#include "input/words.h"
#include "trace/narration.h"

namespace scalerace::asg {
namespace {

constexpr int kRetryCost = 5;

}  // namespace

std::string describe(const CallThrottled& call, const Narration& told) {
  return fmt::format("its {} call{} {} after {} from AWS, in {}", name_of(call.operation),
                     call.group.valid() ? " for " + told.name(call.group) : "",
                     call.failed ? "failed" : "succeeded", count_of(call.errors, "Throttling error"),
                     format_rounded(told.at - call.asked));
}

Weight weigh(const CallThrottled& call, const Record&) { return key_step_if(call.failed); }

AccountBucket::AccountBucket(const Settings& settings, Random random)
    : settings_(settings), random_(random), tokens_(settings.bucket_size * 1s) {}

bool AccountBucket::take_token(Time now) {
  const StepSeries& load = settings_.requests_per_second;
  const Duration size = settings_.bucket_size * 1s;
  const Duration pause = std::min<Duration>(now - last_call_, 1min);
  // The account's other clients take tokens at a steady rate.
  while (last_call_ < now) {
    const auto next = std::ranges::upper_bound(load, last_call_, {}, &Step::at);
    const Time until = next == load.end() ? now : std::min(now, next->at);
    const int64_t gain = settings_.refill_rate - value_at(load, last_call_);
    const Duration enough = size / std::max<int64_t>(1, std::abs(gain)) + 1us;  // to fill or empty it
    tokens_ = std::clamp(tokens_ + gain * std::min(until - last_call_, enough), Duration{}, size);
    last_call_ = until;
  }
  if (tokens_ >= 1s) {
    tokens_ -= 1s;
    return true;
  }
  // With the bucket empty, this caller and the others win a new token in proportion to their rates.
  const int64_t others = value_at(load, now);
  return random_.draw({1us, others * pause + 1s}) <= std::min<int64_t>(others, settings_.refill_rate) * pause;
}

// Upstream: client.DefaultRetryer.RetryRules in version 1, and retry.Standard in version 2.
std::optional<Duration> Retryer::back_off(int errors) {
  if (errors > (version_2_ ? 2 : 3)) return std::nullopt;
  const int64_t factor = int64_t{1} << static_cast<unsigned>(errors);
  if (!version_2_) return random_.draw({250ms * factor, 500ms * factor});
  if (quota_ < kRetryCost) return std::nullopt;
  quota_ -= kRetryCost;
  return random_.draw({0s, 1s * factor});
}

Task<bool> Retryer::get_through(Operation operation, GroupId group) {
  CallThrottled call{operation, group, program_.now()};
  const auto is_taken = [&] {
    program_.emit(record::CloudCalled{group});
    return bucket_.take_token(program_.now());
  };
  while (!call.failed && !is_taken()) {
    const std::optional<Duration> wait = back_off(++call.errors);
    call.failed = !wait;
    if (wait) co_await program_.process.sleep(*wait + random_.draw(program_.server.settings().latency));
  }
  if (!call.failed) quota_ = std::min(kRetryQuota, quota_ + (call.errors > 0 ? kRetryCost : 1));
  if (call.errors > 0) program_.emit(call);
  co_return !call.failed;
}

}  // namespace scalerace::asg
