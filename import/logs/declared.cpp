#include "import/logs/declared.h"

#include <algorithm>

#include "import/load.h"
#include "import/manifests/manifests.h"
#include "input/text.h"
#include "models/autoscaler/settings.h"

namespace scalerace::logs {
namespace {

const Value& item_named(const Value& list, std::string_view name) {
  static const Value none;
  const auto found = std::ranges::find(
      list.items(), name, [](const Value& item) -> std::string_view { return item["name"].text(); });
  return found == list.items().end() ? none : *found;
}

}  // namespace

Declared::Declared(const std::vector<std::string>& paths) {
  if (paths.empty()) return;
  manifests_ = std::make_shared<const Manifests>(paths);
  fields_ = manifests_->fragment();
  // Reading them as a scenario refuses bad values, and finds the release that a version such as 1.30 means.
  const Scenario scenario =
      ScenarioSource(
          {.manifests = paths, .replace_manifests = true, .lenient = true, .read_manifests = manifests_})
          .scenario();
  if (!fields_["autoscaler"]["version"].is_null())
    autoscaler_version_ = scenario.settings.get<autoscaler::Settings>().version;
}

const Value& Declared::group(std::string_view real_name) const {
  return item_named(fields_["nodeGroups"], manifests_ ? manifests_->group_known_as(real_name) : "");
}

const Value& Declared::workload(std::string_view name) const {
  return item_named(fields_["workloads"], name);
}

std::optional<int> count_in(const Value& value) {
  const int count = value_of(value.text(), 6);
  return count < 0 ? std::nullopt : std::optional(count);
}

}  // namespace scalerace::logs
