#include "reports/html/activity/activity.h"

#include <algorithm>
#include <utility>

#include "trace/narration.h"

namespace scalerace::html {
namespace {

int interest_of(const Record& record) {
  if (record.as<record::TargetChanged>() != nullptr) return 3;
  const Weight weight = weight_of(record);
  const auto* request = record.as<record::Request>();
  if (request == nullptr) return int{weight != Weight::kNoise} + int{weight == Weight::kKeyStep};
  const Traffic traffic = Traffic::of(record);
  if (traffic.lost_replies > 0) return 4;
  if (!is_any(request->status, Status::kOk, Status::kNotFound, Status::kConflict)) return 3;
  if (weight != Weight::kNoise) return 2;
  return is_write(*request) ? 1 : 0;
}

// Fibonacci hashing, which spreads any run of ids evenly.
uint64_t scattered(RecordId id) { return static_cast<uint64_t>(id.value) * 0x9e3779b97f4a7c15U; }

}  // namespace

Traffic Traffic::of(const Record& request) {
  const record::Request& what = *request.as<record::Request>();
  const Duration wait = std::min(what.sent, request.at) - what.asked;
  const auto one_if = [](bool holds) { return holds ? 1 : 0; };
  const bool failure = what.status != Status::kOk;
  return {.requests = 1,
          .waited = one_if(wait > 0s),
          .failed = one_if(failure),
          .lost_replies = one_if(failure && what.committed),
          .conflicts = one_if(what.status == Status::kConflict),
          .refused_evictions = one_if(what.status == Status::kRefused),
          .not_found = one_if(what.status == Status::kNotFound),
          .longest_wait = wait};
}

Traffic& Traffic::operator+=(const Traffic& other) {
  requests += other.requests;
  waited += other.waited;
  failed += other.failed;
  lost_replies += other.lost_replies;
  conflicts += other.conflicts;
  refused_evictions += other.refused_evictions;
  not_found += other.not_found;
  longest_wait = std::max(longest_wait, other.longest_wait);
  return *this;
}

bool more_important(const Record& one, const Record& other) {
  return std::pair(interest_of(one), scattered(one.id)) > std::pair(interest_of(other), scattered(other.id));
}

}  // namespace scalerace::html
