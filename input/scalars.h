#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/limits.h"
#include "input/suggest.h"
#include "input/text.h"
#include "input/value.h"
#include "models/objects/quantity.h"
#include "sim/enum_names.h"
#include "sim/time.h"

// Typed readers of a Value. Each throws an InputError at the value's place, which calls it `name`. Quotes
// around a number or a truth value make no difference.
namespace scalerace {

// Throws "NAME is VALUE, which is not WANTED".
[[noreturn]] void refuse_value(const Value& value, std::string_view name, std::string_view wanted,
                               std::string hint);

const std::string& read_text(const Value& value, std::string_view name);
bool read_bool(const Value& value, std::string_view name);
int read_int(const Value& value, std::string_view name, int least = 0,
             int greatest = std::numeric_limits<int>::max());
double read_number(const Value& value, std::string_view name, double least, double greatest);
Duration read_duration(const Value& value, std::string_view name);
ClockTime read_clock_time(const Value& value, std::string_view name);
Quantity read_quantity(const Value& value, std::string_view name);
IntOrPercent read_int_or_percent(const Value& value, std::string_view name);

// A null counts as empty.
std::span<const Value> read_list(const Value& value, std::string_view name);
std::span<const Member> read_map(const Value& value, std::string_view name, int most_keys = limits::kMapKeys);

// The position of the value among `choices`.
size_t read_choice(const Value& value, std::string_view name, std::span<const char* const> choices);

template <NamedEnum E>
E read_enum(const Value& value, std::string_view name) {
  static constexpr auto kNames = enum_names(E{});
  return static_cast<E>(read_choice(value, name, kNames));
}

}  // namespace scalerace
