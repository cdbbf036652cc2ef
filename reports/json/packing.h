#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "models/all/models.h"
#include "reports/json/json.h"

// Values to JSON and back without loss. A struct takes part through a function that names its members:
//   void packed_fields(Is<Seeds> auto& seeds, auto&& f) { f("first", seeds.first), f("count", seeds.count); }
namespace scalerace {

template <class T, class Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

// As a third argument of `f`: stored shards may lack the member, which then keeps its default.
struct AddedLater {};

namespace reports {

template <class T>
concept Optional = Is<T, std::optional<typename T::value_type>>;
template <class T>
concept Mapping = requires { typename T::mapped_type; };

template <class T>
Json pack(const T& value) {
  if constexpr (Is<T, double>) {
    return std::isinf(value) ? Json() : Json(value);
  } else if constexpr (std::is_integral_v<T> || Is<T, std::string>) {
    return value;
  } else if constexpr (NamedEnum<T> || Is<T, Actor>) {
    return name_of(value);
  } else if constexpr (Is<T, MetricKey>) {
    return value.name();
  } else if constexpr (Is<T, Duration>) {
    return value.count();
  } else if constexpr (Is<T, ClockTime>) {
    return value.time_since_epoch().count();
  } else if constexpr (Optional<T>) {
    return value ? pack(*value) : Json();
  } else if constexpr (Mapping<T>) {
    return json_list(value,
                     [](const auto& entry) { return Json::array({pack(entry.first), pack(entry.second)}); });
  } else if constexpr (std::ranges::range<T>) {
    return json_list(value, [](const auto& item) { return pack(item); });
  } else {
    Json object = Json::object();
    packed_fields(value, [&](const char* name, const auto& member, auto...) { object[name] = pack(member); });
    return object;
  }
}

// Bounds on what is unpacked, within which two may be added.
constexpr int kLargestPackedInt = 1'000'000'000;
constexpr Duration kLatestPackedClock = 24h * 366 * 10'000;  // from 1970

template <class T>
T unpack_whole(const Json& json, T largest) {
  const bool fits = std::is_signed_v<T> ? json.is_number_integer() &&
                                              std::abs(json.get<double>()) <= static_cast<double>(largest)
                                        : json.is_number_unsigned();
  if (!fits) throw std::out_of_range("a number is out of range, or not whole");
  return json.get<T>();
}

inline Actor actor_named(const std::string& name) {
  const auto found = std::ranges::find(all_actors(), name, [](Actor actor) { return actor->name; });
  if (found == all_actors().end()) throw std::out_of_range("there is no actor " + name);
  return *found;
}

// Throws a std::exception if the JSON is not what `pack` makes of a T.
template <class T>
T unpack(const Json& json);

template <class Range>
void unpack_items(const Json& json, Range& items) {
  if constexpr (requires { items.resize(0); }) items.resize(json.size());
  // A later version may add checks and metrics, after those that a shard of this one has.
  for (size_t index = 0; index < std::min(items.size(), json.size()); ++index) {
    items[index] = unpack<typename Range::value_type>(json.at(index));
  }
}

template <class T>
void unpack_fields(const Json& json, T& value) {
  packed_fields(value, [&]<class Member>(const char* name, Member& member, auto... added_later) {
    if (sizeof...(added_later) > 0 && !json.contains(name)) return;
    member = unpack<Member>(json.at(name));
  });
}

template <class T>
T unpack(const Json& json) {
  T value{};
  if constexpr (Is<T, double>) {
    value = json.is_null() ? std::numeric_limits<double>::infinity() : json.get<double>();
  } else if constexpr (Is<T, bool> || Is<T, std::string>) {
    value = json.get<T>();
  } else if constexpr (std::is_integral_v<T>) {
    value = unpack_whole<T>(json, Is<T, int> ? kLargestPackedInt : std::numeric_limits<T>::max() / 2);
  } else if constexpr (NamedEnum<T>) {
    value = parse_enum<T>(json.get<std::string>()).value();
  } else if constexpr (Is<T, MetricKey>) {
    value = MetricKey::parse(json.get<std::string>()).value();
  } else if constexpr (Is<T, Actor>) {
    value = actor_named(json.get<std::string>());
  } else if constexpr (Is<T, Duration> || Is<T, ClockTime>) {
    value = T(Duration(unpack_whole(json, (Is<T, Duration> ? kNever : kLatestPackedClock).count())));
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) value = unpack<typename T::value_type>(json);
  } else if constexpr (Mapping<T>) {
    for (const Json& pair : json) {
      value.emplace(unpack<typename T::key_type>(pair.at(0)), unpack<typename T::mapped_type>(pair.at(1)));
    }
  } else if constexpr (std::ranges::range<T>) {
    unpack_items(json, value);
  } else {
    unpack_fields(json, value);
  }
  return value;
}

}  // namespace reports
}  // namespace scalerace
