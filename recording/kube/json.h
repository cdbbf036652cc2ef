#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "input/date_time.h"
#include "input/json_text.h"

namespace scalerace::recording {

// Kubernetes objects as JSON.

// What is at that path, or null.
inline const Json& at(const Json& json) { return json; }
const Json& at(const Json& json, std::string_view key, auto... keys) {
  static const Json null;
  const auto found = json.find(key);
  return found == json.end() ? null : at(*found, keys...);
}

std::string text_at(const Json& json, auto... keys) {
  const Json& found = at(json, keys...);
  return found.is_string() ? found.get<std::string>() : "";
}

int number_at(const Json& json, auto... keys) {
  const Json& found = at(json, keys...);
  return found.is_number() ? found.get<int>() : 0;
}

// The item of a list whose `key` has that value, or null.
inline const Json& item_with(const Json& list, std::string_view key, std::string_view value) {
  for (const Json& item : list) {
    if (text_at(item, key) == value) return item;
  }
  return at(list, "");
}

inline std::string object_name(const Json& object) { return text_at(object, "metadata", "name"); }
inline bool is_deleting(const Json& object) { return !at(object, "metadata", "deletionTimestamp").is_null(); }
inline const Json& condition(const Json& object, std::string_view type) {
  return item_with(at(object, "status", "conditions"), "type", type);
}
inline bool is_ready(const Json& object) { return text_at(condition(object, "Ready"), "status") == "True"; }
inline bool has_taint(const Json& node, std::string_view key) {
  return !item_with(at(node, "spec", "taints"), "key", key).is_null();
}

inline Json new_object(std::string_view api_version, std::string_view kind, std::string_view name) {
  return {{"apiVersion", api_version}, {"kind", kind}, {"metadata", {{"name", name}}}};
}

// Go reads no days.
inline std::string go_duration(Duration length) {
  return length < 24h ? format_duration(length) : std::to_string(length / 1s) + "s";
}

inline ClockTime wall_clock() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }
inline std::string timestamp(Duration from_now = {}) { return format_rfc3339(wall_clock() + from_now); }

}  // namespace scalerace::recording
