#include "analysis/diff/culprits.h"

#include <bit>

namespace scalerace {
namespace {

// Settings that depend on each other lie side by side.
constexpr size_t kMostInseparable = 4;

}  // namespace

CulpritSearch::CulpritSearch(const ScenarioSides& sides, const std::vector<SettingChange>& changes)
    : sides_(sides) {
  for (size_t position = 0; position < changes.size(); ++position) {
    const SettingChange& change = changes[position];
    const bool is_rename = !change.item.empty() && change.field() == "name";
    if (!change.is_judged() || is_rename) continue;
    positions_.push_back(position);
    changes_.push_back(&change);
  }
}

int CulpritSearch::steps() const { return static_cast<int>(std::bit_width(changes_.size())); }

const Scenario* CulpritSearch::cluster_with(size_t count) {
  const auto [entry, is_new] = clusters_.try_emplace(count);
  try {
    if (is_new) entry->second = sides_.head_without(std::span(changes_).subspan(count));
  } catch (const InputError&) {
    return nullptr;
  }
  return entry->second ? &*entry->second : nullptr;
}

std::optional<size_t> CulpritSearch::valid_count_between(size_t low, size_t high) {
  const size_t middle = (low + high) / 2;
  for (size_t away = 0; away < kMostInseparable; ++away) {
    if (middle + away > low && middle + away < high && cluster_with(middle + away) != nullptr)
      return middle + away;
    if (middle > low + away && cluster_with(middle - away) != nullptr) return middle - away;
  }
  return std::nullopt;
}

std::vector<size_t> CulpritSearch::find(const Test& has_harm) {
  auto& [low, high] = bounds_ = {0, changes_.size()};
  while (const std::optional<size_t> count = valid_count_between(low, high)) {
    const std::optional<bool> harmed = has_harm(*count);
    if (!harmed) return {};
    (*harmed ? high : low) = *count;
  }
  if (high - low > kMostInseparable) return {};
  const std::span<const size_t> found = std::span(positions_).subspan(low, high - low);
  return {found.begin(), found.end()};
}

}  // namespace scalerace
