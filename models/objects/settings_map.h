#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "sim/enum_names.h"

namespace scalerace {

// Whose flag defaults apply.
enum class FlagDefaults { kUpstream, kGardener };
constexpr auto enum_names(FlagDefaults) { return std::array{"upstream", "gardener"}; }

// The settings of any number of models, each found by its type. A copy shares them until one side is edited.
class SettingsMap {
 public:
  template <class T>
  const T* find() const {
    for (const auto& [key, value] : entries_) {
      if (key == &key_of<T>) return static_cast<const T*>(value.get());
    }
    return nullptr;
  }

  // The type's defaults if it was never edited.
  template <class T>
  const T& get() const {
    static const T defaults{};
    const T* found = find<T>();
    return found != nullptr ? *found : defaults;
  }

  // The reference lasts until this map is copied.
  template <class T>
  T& edit() {
    for (auto& [key, value] : entries_) {
      if (key != &key_of<T>) continue;
      if (value.use_count() > 1) value = std::make_shared<T>(*static_cast<const T*>(value.get()));
      return *static_cast<T*>(value.get());
    }
    return *static_cast<T*>(entries_.emplace_back(&key_of<T>, std::make_shared<T>()).second.get());
  }

 private:
  template <class T>
  static inline char key_of = 0;

  std::vector<std::pair<const char*, std::shared_ptr<void>>> entries_;
};

}  // namespace scalerace
