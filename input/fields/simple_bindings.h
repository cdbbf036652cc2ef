#pragma once

#include <limits>
#include <span>

#include "input/fields/binding.h"
#include "models/objects/selectors.h"

// Bindings of single values.
namespace scalerace::fields {

constexpr int kMostInt = std::numeric_limits<int>::max();
constexpr int kLeastInt = std::numeric_limits<int>::min();

Binding text(std::string& slot);
Binding text_unless_empty(std::string& slot);
// Text that is not empty and fits on a line.
Binding name(std::string& slot);
Binding truth(bool& slot);
Binding integer(int& slot, int least = 0, int greatest = kMostInt);
Binding optional_integer(std::optional<int>& slot, int least = 0, int greatest = kMostInt);
Binding number(double& slot, double least, double greatest);
Binding duration(Duration& slot);
Binding duration_within(Duration& slot, Duration least, Duration greatest);
Binding delay(Delay& slot);
Binding quantity(Quantity& slot);
Binding int_or_percent(IntOrPercent& slot);
Binding labels(Labels& slot);

// A truth value that a file gives as one of two words.
Binding word_pair(bool& slot, const char* if_false, const char* if_true);

Value choice_schema(std::span<const char* const> choices);

template <NamedEnum E>
Binding choice(E& slot) {
  return {[&slot](const Value& value, std::string_view key, Reading&) { slot = read_enum<E>(value, key); },
          [&slot] { return Value::string(std::string(name_of(slot))); },
          [] { return choice_schema(enum_names(E{})); }};
}

}  // namespace scalerace::fields
