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
  constexpr std::string_view kBefore = "workloads.";
  constexpr std::string_view kAfter = ".pendingPods";
  std::vector<Waiting> all;
  for (const NamedSeries& series : judgement.series) {
    const std::string& name = series.name;
    if (!name.starts_with(kBefore) || !name.ends_with(kAfter)) continue;
    if (std::ranges::none_of(series.steps, [](const Step& step) { return step.value > 0; })) continue;
    all.push_back({name.substr(kBefore.size(), name.size() - kBefore.size() - kAfter.size()),
                   series.steps.back().value, longest_above_zero(series.steps, end)});
  }
  return all;
}

}  // namespace scalerace
