#include "input/json_text.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "input/text.h"
#include "input/words.h"

namespace scalerace {
namespace {

bool spans_lines(const Json& json) {
  if (json.is_object()) return !json.empty();
  return json.is_array() &&
         std::any_of(json.begin(), json.end(), [](const Json& item) { return item.is_object(); });
}

void write_json(const Json& json, size_t depth, std::string& out) {
  if (!spans_lines(json)) {
    out += to_line(json);
    return;
  }
  out += json.is_object() ? '{' : '[';
  for (auto item = json.begin(); item != json.end(); ++item) {
    out += item == json.begin() ? "\n" : ",\n";
    out.append(2 * (depth + 1), ' ');
    if (json.is_object()) out += to_line(item.key()) + ": ";
    write_json(*item, depth + 1, out);
  }
  out += '\n';
  out.append(2 * depth, ' ');
  out += json.is_object() ? '}' : ']';
}

Json json_scalar(const Value& value) {
  const std::string& text = value.text();
  if (value.is_quoted()) return text;
  if (text == "true" || text == "false") return text == "true";
  if (!parse_number(text)) return text;
  // A number that would be written differently stays text, so that a version `1.30` keeps its zero.
  const Json number = Json::parse(text, nullptr, false);
  const bool loses_zero = number.is_number_float() && text.ends_with('0') && number.dump() != text &&
                          text.find('e') == std::string::npos;
  return number.is_number() && !loses_zero ? number : Json(text);
}

Json json_of(const Value& value) {
  if (value.is_null()) return nullptr;
  if (value.is_scalar()) return json_scalar(value);
  Json::array_t items;
  for (const Value& item : value.items()) items.push_back(json_of(item));
  if (value.is_list()) return items;
  // The keys differ, and looking each up first would take quadratic time.
  Json::object_t members;
  members.reserve(value.members().size());
  for (const Member& member : value.members()) members.emplace_back(member.key, json_of(member.value));
  return members;
}

}  // namespace

std::string to_line(const Json& json) { return json.dump(-1, ' ', true, Json::error_handler_t::replace); }

std::string to_text(const Json& json) {
  std::string text;
  write_json(json, 0, text);
  for (size_t at = text.find("##"); at != std::string::npos; at = text.find("##", at + 1)) {
    if (begins_ci_command(std::string_view(text).substr(at))) text.replace(at, 1, "\\u0023");
  }
  return text + '\n';
}

std::string to_json(const Value& document) { return to_text(json_of(document)); }

}  // namespace scalerace
