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
  if (Traffic::of(record).lost_replies > 0) return 4;
  if (!is_any(request->status, Status::kOk, Status::kNotFound, Status::kConflict)) return 3;
  if (weight != Weight::kNoise) return 2;
  return is_write(*request) ? 1 : 0;
}

// Fibonacci hashing, which spreads any run of ids evenly.
uint64_t scattered(RecordId id) { return static_cast<uint64_t>(id.value) * 0x9e3779b97f4a7c15U; }

void gather_requests(LaneContent& content, const Slice& slice, LaneContent::Load whole,
                     const TimeAxis& axis) {
  const bool complete = std::ssize(slice.requests) == slice.traffic.requests;
  for (const Record& request : slice.requests) {
    if (!axis.meets(request.as<record::Request>()->asked, request.at)) continue;
    content.requests.push_back(&request);
    if (complete) content.loads.push_back({request.at, request.at, Traffic::of(request)});
  }
  if (complete || !axis.meets(whole.from, whole.to)) return;
  content.loads.push_back(whole);
  content.approximate = content.approximate || whole.from < axis.from || whole.to > axis.to + 1s;
}

}  // namespace

Traffic Traffic::of(const Record& request) {
  const record::Request& what = *request.as<record::Request>();
  const Duration wait = std::min(what.sent, request.at) - what.asked;
  const bool failure = what.status != Status::kOk;
  return {.requests = 1,
          .waited = wait > 0s,
          .failed = failure,
          .lost_replies = failure && what.committed,
          .conflicts = what.status == Status::kConflict,
          .refused_evictions = what.status == Status::kRefused,
          .not_found = what.status == Status::kNotFound,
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

LaneContent lane_content(const Activity& activity, Actor actor, const TimeAxis& axis) {
  LaneContent content;
  Time from = 0s;
  const auto lane = activity.lanes.find(actor->name);
  if (lane == activity.lanes.end()) return content;
  for (const Slice& slice : lane->second) {
    const Time to = from + activity.slice_length;
    gather_requests(content, slice, {from, to, slice.traffic}, axis);
    for (const Record& action : slice.actions) {
      if (axis.holds(action.at)) content.actions.push_back(&action);
    }
    if (axis.meets(from, to)) content.action_count += slice.action_count - std::ssize(slice.actions);
    from = to;
  }
  content.action_count += std::ssize(content.actions);
  for (const LaneContent::Load& load : content.loads) content.traffic += load.traffic;
  const auto order = [](const Record* one, const Record* other) { return more_important(*one, *other); };
  std::ranges::sort(content.requests, order);
  std::ranges::sort(content.actions, order);
  return content;
}

}  // namespace scalerace::html
