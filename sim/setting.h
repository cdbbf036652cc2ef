#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sim/time.h"
#include "sim/version.h"

namespace scalerace {

// The one declaration of a model's flag. It points into a settings struct, whose initial value is the
// default. The reader, --set, show, the schema and the reference page are all made from these.
struct Setting {
  std::string_view name;
  // A list of choices takes one value with commas. Any other takes a repeated flag, and is not split.
  std::variant<bool*, int*, double*, Duration*, std::vector<std::string>*> value;
  std::string_view help;
  // Inclusive limits of a number; of a duration, in seconds.
  double least = 0;
  double greatest = 2e9;
  // The releases that have the flag: from `since`, and before `until`.
  Version since{};
  std::optional<Version> until{};
  // What a list may hold; anything if empty.
  std::vector<std::string_view> choices{};

  bool exists_in(Version version) const { return version >= since && (!until || version < *until); }
};

using SettingList = std::vector<Setting>;

}  // namespace scalerace
