#include "analysis/waiting.h"

#include <algorithm>
#include <string_view>

namespace scalerace {
namespace {

Duration longest_above_zero(const StepSeries& steps, Time end) {
  Duration longest{};
  Time since = kNever;
  for (const Step& step : steps) {
    if (since != kNever) longest = std::max(longest, step.at - since);
    since = step.value > 0 ? std::min(since, step.at) : kNever;
  }
  return since == kNever ? longest : std::max(longest, end - since);
}

}  // namespace

std::vector<Waiting> waiting_in(const Judgement& judgement, Time end) {
  std::vector<Waiting> all;
  for (const NamedSeries& series : judgement.series) {
    const std::optional<SeriesKey> key = series.key();
    if (!key || key->measure != SeriesKey::kPendingPods) continue;
    if (std::ranges::none_of(series.steps, [](const Step& step) { return step.value > 0; })) continue;
    all.push_back({key->subject, series.steps.back().value, longest_above_zero(series.steps, end)});
  }
  return all;
}

}  // namespace scalerace
