// Which autoscaler each version of the chart deploys by default.
#include <algorithm>
#include <array>
#include <limits>

#include "import/manifests/groups/autoscaler.h"
#include "input/text.h"

namespace scalerace::manifests {
namespace {

struct ChartRelease {
  Version chart;
  Version image;
};

// Each chart that changed `image.tag` in values.yaml, from the history of github.com/kubernetes/autoscaler.
constexpr std::array<ChartRelease, 18> kChartReleases{{
    {{9, 0, 0}, {1, 18, 1}},
    {{9, 5, 0}, {1, 20, 0}},
    {{9, 10, 0}, {1, 21, 0}},
    {{9, 10, 8}, {1, 21, 1}},
    {{9, 14, 0}, {1, 23, 0}},
    {{9, 25, 0}, {1, 24, 0}},
    {{9, 28, 0}, {1, 26, 2}},
    {{9, 29, 0}, {1, 27, 1}},
    {{9, 29, 1}, {1, 27, 2}},
    {{9, 34, 0}, {1, 28, 2}},
    {{9, 35, 0}, {1, 29, 0}},
    {{9, 37, 0}, {1, 30, 0}},
    {{9, 38, 0}, {1, 31, 0}},
    {{9, 45, 0}, {1, 32, 0}},
    {{9, 47, 0}, {1, 33, 0}},
    {{9, 52, 0}, {1, 34, 1}},
    {{9, 53, 0}, {1, 34, 2}},
    {{9, 55, 1}, {1, 35, 0}},
}};
constexpr int kAny = std::numeric_limits<int>::max();

// The highest version that one comparison allows, such as `~9.37.0`, `<10` or `9.x`.
std::optional<Version> highest_allowed(std::string_view op, std::string_view number) {
  take(number, "v");
  std::array parts{kAny, kAny, kAny};
  size_t given = 0;
  for (; given < parts.size() && !number.empty() && is_digit(number[0]); ++given) {
    parts.at(given) = value_of(take_digits(number));
    take(number, ".");
  }
  if (given == 0 && !is_one_of(number, {"*", "x", "X"})) return std::nullopt;
  if (op.starts_with('>') || op == "!=") return Version{kAny, kAny, kAny};
  if (op == "^") parts[1] = kAny;
  if (op == "^" || op.starts_with('~')) parts[2] = kAny;
  if (op == "<" && given > 0) --parts.at(given - 1);
  return Version{parts[0], parts[1], parts[2]};
}

// Helm takes the highest version in a range. All of its comparisons must hold; `A - B` ends at B.
std::optional<Version> highest_in_range(std::string_view range) {
  if (const size_t dash = range.find(" - "); dash != std::string_view::npos) range.remove_prefix(dash + 3);
  std::optional<Version> highest;
  for (take_any_of(range, " ,"); !range.empty(); take_any_of(range, " ,")) {
    const std::string_view op = take_any_of(range, "<>=!~^");
    skip_blanks(range);
    const std::optional<Version> bound =
        highest_allowed(op, take_while(range, [](char letter) { return letter != ' ' && letter != ','; }));
    if (!bound) return std::nullopt;
    highest = std::min(highest.value_or(*bound), *bound);
  }
  return highest;
}

}  // namespace

std::optional<ChartImage> image_of_chart(std::string_view version) {
  std::optional<Version> chart;
  for (const std::string_view range : tokens_of(version, "|"))
    chart = std::max(chart, highest_in_range(range));
  if (!chart || *chart < kChartReleases.front().chart) return std::nullopt;
  const auto* later = std::ranges::upper_bound(kChartReleases, *chart, {}, &ChartRelease::chart);
  return ChartImage{std::prev(later)->image, *chart > kNewestKnownChart};
}

}  // namespace scalerace::manifests
