#include "tests/scenarios/format/reference_page.h"

#include <fmt/format.h>

#include <algorithm>

#include "input/text_writer.h"
#include "scenarios/format/fields/declarations.h"

namespace scalerace::testing {
namespace {

constexpr std::string_view kPreamble = R"(# Scenario reference

Every field of a scenario file, version 1. [Scenarios](scenarios.md) shows how they fit together. This page is
generated from the fields' declarations; do not edit it.

| Type | Written as |
|---|---|
| duration | A Go duration, with `d` added for days: `90s`, `1h30m`, `2d` |
| delay | A duration, or `{min: 60s, max: 3m}`, which is drawn anew at each use |
| quantity | As in Kubernetes: `2`, `1500m`, `8Gi` |
| count or percentage | `1` or `25%` |
| series | One value; steps of `[time, value]`; or `{file: load.csv, select: web, scale: 1Mi}` ([series files](series.md)) |
| flags | A map of flag names, or a list of `--flag=value`. The defaults shown are those of the newest upstream release; `scalerace show` prints those of yours |
| comparison | `">= 3"`, `"< 2m"`, or a bare value for `==` |
)";

// Their forms are in the preamble.
bool is_explained(const Value& schema) {
  return schema["title"].text() == "delay" || schema["title"].text() == "series";
}

std::string type_text(const Value& schema) {
  std::vector<std::string> choices;
  for (const Value& choice : schema["enum"].items()) choices.push_back(fmt::format("`{}`", choice.text()));
  if (!choices.empty()) return fmt::format("{}", fmt::join(choices, ", "));
  if (schema["items"].is_map()) return "list of " + type_text(schema["items"]);
  if (schema["additionalProperties"]["title"].is_scalar())
    return "map of " + type_text(schema["additionalProperties"]);
  std::string text = schema["title"].text();
  if (schema["minimum"].is_scalar()) text += ", from " + schema["minimum"].text();
  if (schema["maximum"].is_scalar()) text += " to " + schema["maximum"].text();
  return text;
}

struct ReferencePage {
  std::string out{kPreamble};
  std::vector<std::pair<Value, std::string>> described;  // the fields under each heading so far

  // Describes the maps of fields that a value may be or hold.
  void section(const std::string& path, const Value& schema) {
    if (is_explained(schema)) return;
    if (schema["items"].is_map()) section(path + "[]", schema["items"]);
    for (const Value& form : schema["anyOf"].items()) section(path, form);
    const Value& properties = schema["properties"];
    if (properties.is_null()) return;
    const Value& kind = properties["do"];
    const std::string heading =
        path.empty()     ? "Top level"
        : kind.is_null() ? fmt::format("`{}`", path)
                         : fmt::format("`{}` with `do: {}`", path, kind["enum"].items().front().text());
    out += fmt::format("\n{} {}\n\n", path.find('.') == std::string::npos ? "##" : "###", heading);
    for (const auto& [others, earlier_heading] : described) {
      if (others != properties) continue;
      out += fmt::format("As {}.\n", earlier_heading);
      return;
    }
    described.push_back({properties, heading});
    if (!kind.is_null()) out += kind["description"].text() + "\n\n";
    table(schema);
    for (const auto& [name, field] : properties.members())
      section(path.empty() ? name : fmt::format("{}.{}", path, name), field);
  }

  void table(const Value& schema) {
    out += "| Field | Type | Default | Meaning |\n|---|---|---|---|\n";
    for (const auto& [name, field] : schema["properties"].members()) {
      if (name == "do") continue;
      std::string initial =
          field["default"].is_null() ? "" : fmt::format("`{}`", to_inline_yaml(field["default"]));
      if (std::ranges::count(schema["required"].items(), Value::string(name)) > 0) initial = "required";
      std::string help = field["description"].text();
      if (const size_t at = help.find(fields::kDefaultLead); at != std::string::npos) {
        initial = help.substr(at + fields::kDefaultLead.size());
        initial.pop_back();
        help.resize(at);
      }
      out += fmt::format("| `{}` | {} | {} | {} |\n", name, type_text(field), initial, help);
    }
  }
};

}  // namespace

std::string scenario_reference() {
  ReferencePage page;
  page.section("", fields::file_schema());
  return page.out;
}

}  // namespace scalerace::testing
