#include <algorithm>
#include <cmath>

#include "input/yaml_reader.h"
#include "models/objects/quantity.h"
#include "scenarios/format/examples.h"
#include "tests/fuzz/properties.h"
#include "tests/fuzz/targets.h"

namespace scalerace::fuzz {
namespace {

// Such an input is left out: it would have the fuzzer read this machine's files.
bool is_path_key(std::string_view key) { return key == "manifests" || key == "file"; }

bool names_a_path(const Value& value) {
  return std::ranges::any_of(value.items(), names_a_path) ||
         std::ranges::any_of(value.members(), [](const Member& member) {
           return is_path_key(member.key) || names_a_path(member.value);
         });
}

bool sets_a_path(const Override& change) {
  return std::ranges::any_of(split(change.path, '.'), is_path_key) ||
         names_a_path(parse_yaml(change.value, "--set"));
}

}  // namespace

void scenario(std::string_view text) {
  if (names_a_path(parse_yaml(text, "scenario.yaml"))) return;
  const ScenarioSource source = ScenarioSource::from_text(std::string(text));
  const Scenario read = source.scenario();
  check_shown(read);
  check_runs(read);
  if (read.cases.empty() || std::ranges::any_of(read.cases.back().set, sets_a_path)) return;
  source.scenario(read.cases.back().set);
}

void overrides(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  LoadRequest request{.scenario = std::string(example_named(lines.front()).name)};
  for (const std::string_view line : std::span(lines).subspan(1)) {
    if (!line.empty()) request.overrides.push_back(parse_override(line));
  }
  if (std::ranges::any_of(request.overrides, sets_a_path)) return;
  check_shown(ScenarioSource(request).scenario());
}

void duration(std::string_view text) {
  const std::optional<Duration> length = parse_duration(text);
  if (!length) throw InputError({}, "not a duration", "");
  ensure(abs(*length) <= kLongestDuration, "a duration is within its limit");
  ensure(*length >= 0s || text.starts_with('-'), "a duration keeps its sign");
  ensure(parse_duration(format_duration(*length)) == length, "a duration reads back alike");
  const std::optional<Duration> rounded = parse_duration(format_rounded(*length));
  ensure(rounded && abs(*rounded - *length) <= 500ms, "a rounded duration is near");
}

void quantity(std::string_view text) {
  const std::optional<Quantity> amount = parse_quantity(text);
  if (!amount) throw InputError({}, "not a quantity", "");
  ensure(amount->milli >= 0 && *amount <= kLargestQuantity, "a quantity is within its limits");
  ensure(parse_quantity(to_string(*amount)) == amount, "a quantity reads back alike");
  if (const std::optional<double> number = parse_number(text)) {
    const auto milli = static_cast<double>(amount->milli);
    ensure(std::abs(milli - *number * 1000) <= 1 + milli * 1e-12, "a plain number keeps its value");
  }
}

}  // namespace scalerace::fuzz
