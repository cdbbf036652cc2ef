#include "checks/series_key.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace scalerace {
namespace {

struct Spelling {
  SeriesKey::Measure measure;
  std::string_view before;
  std::string_view after;
};

constexpr std::array kSpellings{Spelling{SeriesKey::kTarget, "nodeGroups.", ".target"},
                                Spelling{SeriesKey::kReadyNodes, "nodeGroups.", ".readyNodes"},
                                Spelling{SeriesKey::kReplicas, "workloads.", ".replicas"},
                                Spelling{SeriesKey::kReadyPods, "workloads.", ".readyPods"},
                                Spelling{SeriesKey::kPendingPods, "workloads.", ".pendingPods"}};

}  // namespace

std::optional<SeriesKey> SeriesKey::parse(std::string_view name) {
  for (const auto& [measure, before, after] : kSpellings) {
    if (!name.starts_with(before) || !name.substr(before.size()).ends_with(after)) continue;
    return SeriesKey{measure,
                     std::string(name.substr(before.size(), name.size() - before.size() - after.size()))};
  }
  return std::nullopt;
}

std::string SeriesKey::name() const {
  const Spelling& spelling = *std::ranges::find(kSpellings, measure, &Spelling::measure);
  return fmt::format("{}{}{}", spelling.before, subject, spelling.after);
}

}  // namespace scalerace
