#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string_view>

namespace scalerace {

// An enum gets the names that files and reports use from an overload beside it, in declaration order:
//   constexpr auto enum_names(Verb) { return std::array{"read", "write"}; }
template <class E>
concept NamedEnum = requires(E value) { enum_names(value); };

template <NamedEnum E>
constexpr std::string_view name_of(E value) {
  return enum_names(value).at(static_cast<size_t>(value));
}

template <NamedEnum E>
constexpr size_t kEnumSize = enum_names(E{}).size();

template <NamedEnum E>
constexpr std::optional<E> parse_enum(std::string_view name) {
  for (size_t index = 0; index < kEnumSize<E>; ++index) {
    if (name == name_of(static_cast<E>(index))) return static_cast<E>(index);
  }
  return std::nullopt;
}

template <class E>
constexpr bool is_any(E value, std::same_as<E> auto... choices) {
  return ((value == choices) || ...);
}

// Every value of an enum that has names, in order.
template <NamedEnum E>
constexpr std::array<E, kEnumSize<E>> all_of() {
  std::array<E, kEnumSize<E>> values{};
  for (size_t index = 0; index < values.size(); ++index) values[index] = static_cast<E>(index);
  return values;
}

}  // namespace scalerace
