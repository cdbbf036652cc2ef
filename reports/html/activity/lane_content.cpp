#include "reports/html/activity/lane_content.h"

#include <fmt/core.h>

#include <algorithm>

#include "input/words.h"

namespace scalerace::html {
namespace {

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

std::string describe_traffic(const LaneContent& content) {
  const Traffic& traffic = content.traffic;
  if (traffic.requests == 0) return {};
  std::string text = (content.approximate ? "at most " : "") + count_of(traffic.requests, "request");
  if (traffic.waited > 0) {
    text += fmt::format(", {} waited for the rate limiter (up to {})", traffic.waited,
                        format_rounded(traffic.longest_wait));
  }
  if (traffic.errors() > 0) text += fmt::format(", {} failed", traffic.errors());
  if (traffic.lost_replies > 0) text += fmt::format(" ({} of them committed)", traffic.lost_replies);
  if (traffic.conflicts > 0) text += fmt::format(", {} failed with a conflict (409)", traffic.conflicts);
  if (traffic.refused_evictions > 0)
    text +=
        fmt::format(", {} held back by a disruption budget", count_of(traffic.refused_evictions, "eviction"));
  if (traffic.not_found > 0) text += fmt::format(", {} found no such object", traffic.not_found);
  return text;
}

}  // namespace scalerace::html
