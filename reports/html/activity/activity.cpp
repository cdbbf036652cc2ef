#include "reports/html/activity/activity.h"

#include <algorithm>
#include <utility>

#include "scenarios/checks/narration.h"

namespace scalerace::html {
namespace {

int interest_of(const Record& record) {
  if (record.as<record::TargetChanged>() != nullptr) return 3;
  const auto* request = record.as<record::Request>();
  if (request == nullptr) return static_cast<int>(weight_of(record));
  const Traffic traffic = Traffic::of(record);
  if (traffic.lost_replies > 0) return 4;
  if (request->status >= Status::kRefused) return 3;
  if (weight_of(record) != Weight::kNoise) return 2;
  return request->method > Method::kList ? 1 : 0;
}

// Fibonacci hashing, which spreads any run of ids evenly.
uint64_t scattered(RecordId id) { return static_cast<uint64_t>(id.value) * 0x9e3779b97f4a7c15U; }

}  // namespace

Traffic Traffic::of(const Record& request) {
  const record::Request& what = *request.as<record::Request>();
  const Duration wait = std::min(what.sent, request.at) - what.asked;
  const bool failure = what.status != Status::kOk;
  return {1, wait > 0s ? 1 : 0, failure ? 1 : 0, failure && what.committed ? 1 : 0, wait};
}

Traffic& Traffic::operator+=(const Traffic& other) {
  requests += other.requests;
  waited += other.waited;
  failed += other.failed;
  lost_replies += other.lost_replies;
  longest_wait = std::max(longest_wait, other.longest_wait);
  return *this;
}

bool more_telling(const Record& one, const Record& other) {
  return std::pair(interest_of(one), scattered(one.id)) > std::pair(interest_of(other), scattered(other.id));
}

}  // namespace scalerace::html
