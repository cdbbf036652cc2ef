#include "input/scalars.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/text.h"

namespace scalerace {
namespace {

std::string describe_value(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::kNull: return "empty";
    case Value::Kind::kList: return "a list";
    case Value::Kind::kMap: return "a map";
    case Value::Kind::kScalar: break;
  }
  return backticked(value.text());
}

double within(double number, double least, double greatest, const Value& value, std::string_view name) {
  if (number >= least && number <= greatest) return number;
  throw InputError(value.where(),
                   fmt::format("{} is {}, which is {}", backticked(name), describe_value(value),
                               number < least ? fmt::format("below the least allowed, {}", least)
                                              : fmt::format("above the limit of {}", greatest)),
                   fmt::format("Give a number from {} to {}.", least, greatest));
}

}  // namespace

void refuse_value(const Value& value, std::string_view name, std::string_view wanted, std::string hint) {
  const std::string& text = value.text();
  if (contains_any(text, {"{{", "${"}) || (text.starts_with('<') && text.ends_with('>'))) {
    hint = "This is a placeholder of an unrendered template: render it first (`helm template`, `envsubst`).";
  }
  throw InputError(value.where(),
                   fmt::format("{} is {}, which is not {}", backticked(name), describe_value(value), wanted),
                   std::move(hint));
}

const std::string& read_text(const Value& value, std::string_view name) {
  if (!value.is_scalar())
    refuse_value(value, name, "text", "Give one value, in quotes if it holds brackets.");
  return value.text();
}

bool read_bool(const Value& value, std::string_view name) {
  // YAML's spellings, then those that Go's flags add.
  if (is_one_of(value.text(), {"true", "True", "TRUE", "yes", "Yes", "on", "On", "1", "t", "T"})) return true;
  if (is_one_of(value.text(), {"false", "False", "FALSE", "no", "No", "off", "Off", "0", "f", "F"}))
    return false;
  refuse_value(value, name, "true or false", "Write `true` or `false`.");
}

int read_int(const Value& value, std::string_view name, int least, int greatest) {
  const std::optional<double> number = parse_number(value.text());
  if (!number || *number != std::floor(*number)) {
    refuse_value(value, name, "a whole number", "Write a number such as `3`.");
  }
  return static_cast<int>(within(*number, least, greatest, value, name));
}

double read_number(const Value& value, std::string_view name, double least, double greatest) {
  const std::optional<double> number = parse_number(value.text());
  if (!number) refuse_value(value, name, "a number", "Write a number such as `0.5`, with a decimal point.");
  return within(*number, least, greatest, value, name);
}

Duration read_duration(const Value& value, std::string_view name) {
  const std::optional<Duration> length = parse_duration(value.text());
  if (length && *length >= 0s) return *length;
  if (!length && parse_number(value.text())) {
    refuse_value(value, name, "a duration",
                 fmt::format("Add a unit, as in {}.", backticked(value.text() + "s")));
  }
  refuse_value(value, name, fmt::format("a duration from 0s to the limit of {}d", kLongestDuration / 24h),
               "Write it as `90s`, `1h30m` or `2d`.");
}

ClockTime read_clock_time(const Value& value, std::string_view name) {
  const std::optional<ClockTime> time = parse_rfc3339(value.text());
  if (!time) refuse_value(value, name, "an RFC 3339 time", "Write it as `2024-12-14T21:39:00Z`.");
  return *time;
}

Quantity read_quantity(const Value& value, std::string_view name) {
  const std::optional<Quantity> quantity = parse_quantity(value.text());
  if (quantity) return *quantity;
  refuse_value(value, name, fmt::format("a quantity from 0 to the limit of {}", to_string(kLargestQuantity)),
               "Write it as Kubernetes does: `2`, `1500m` or `8Gi`.");
}

IntOrPercent read_int_or_percent(const Value& value, std::string_view name) {
  constexpr double kLargest = 1e6;
  std::string_view text = value.text();
  const bool percent = text.ends_with('%');
  if (percent) text.remove_suffix(1);
  const std::optional<double> number = parse_number(text);
  if (!number || *number != std::floor(*number) || *number < 0 || *number > kLargest) {
    refuse_value(value, name, "a count or a percentage", "Write it as `1` or `25%`.");
  }
  return {static_cast<int>(*number), percent};
}

std::span<const Value> read_list(const Value& value, std::string_view name) {
  if (!value.is_list() && !value.is_null()) {
    refuse_value(value, name, "a list", "Start each item with `- `, or write `[a, b]`.");
  }
  return value.items();
}

std::span<const Member> read_map(const Value& value, std::string_view name, int most_keys) {
  if (!value.is_map() && !value.is_null()) {
    refuse_value(value, name, "a map", "Write `key: value` pairs, with a space after each colon.");
  }
  if (const auto keys = std::ssize(value.members()); keys > most_keys) {
    limits::enforce(keys, most_keys, fmt::format("keys in {}", backticked(name)), value.where(),
                    "Leave out those that the run does not need.");
  }
  for (const Member& member : value.members()) {
    // To YAML, `{pool:a}` has one key and no value.
    if (!member.value.is_null() || member.key.find_first_of(":=") == std::string::npos) continue;
    throw InputError(member.value.where(), fmt::format("{} is a key without a value", backticked(member.key)),
                     "Write `key: value`, with a space after the colon.");
  }
  return value.members();
}

size_t read_choice(const Value& value, std::string_view name, std::span<const char* const> choices) {
  const auto found = std::ranges::find(choices, value.text());
  if (found == choices.end())
    refuse_value(value, name, "one of its choices", suggest_name(value.text(), choices));
  return static_cast<size_t>(found - choices.begin());
}

}  // namespace scalerace
