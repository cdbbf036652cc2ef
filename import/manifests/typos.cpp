#include "import/manifests/typos.h"

#include <fmt/format.h>

#include <algorithm>

#include "import/manifests/values.h"
#include "input/suggest.h"

namespace scalerace::manifests {

void warn_of_slips(const Value& map, std::initializer_list<std::string_view> known, Notes& notes) {
  for (const auto& [key, value] : map.members()) {
    if (std::ranges::count(known, key) > 0) continue;
    const std::optional<std::string> meant = nearest_name(key, known);
    if (!meant || map.find(*meant) != nullptr) continue;
    notes.warnings.add_about(place_of(value),
                             fmt::format("{} is not read. Did you mean `{}`?", backticked(key), *meant));
  }
}

}  // namespace scalerace::manifests
