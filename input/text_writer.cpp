// YAML text. libyaml's emitter cannot write comments, nor keep an event on one line.
#include "input/text_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "input/text.h"
#include "input/text_stream.h"
#include "input/words.h"

namespace scalerace {
namespace {

constexpr size_t kLineWidth = 110;
constexpr size_t kIndent = 2;

// The character at the front, and its length in bytes, if YAML, a terminal or a CI log would not take it as
// text.
std::optional<std::pair<unsigned, size_t>> unprintable_at(std::string_view text) {
  const auto byte = [&](size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
  if (byte(0) < 0x20 || byte(0) == 0x7f || begins_ci_command(text)) return {{byte(0), 1}};
  if (byte(0) == 0xc2 && byte(1) < 0xa0) return {{byte(1), 2}};
  if ((byte(0) & 0xf0U) != 0xe0) return std::nullopt;
  const unsigned code = (byte(0) & 0xfU) << 12U | (byte(1) & 0x3fU) << 6U | (byte(2) & 0x3fU);
  if (code == 0x2028 || code == 0x2029 || code == 0xfeff || code >= 0xfffe) return {{code, 3}};
  return std::nullopt;
}

std::string escaped(std::string_view bytes, std::string_view backslashed) {
  const std::string valid = valid_utf8(bytes);  // a file's name, for one, need not be
  std::string out;
  for (std::string_view text = valid; !text.empty();) {
    const auto unprintable = unprintable_at(text);
    if (unprintable) {
      out += unprintable->first == '\n' ? "\\n" : fmt::format("\\u{:04x}", unprintable->first);
    } else {
      if (backslashed.find(text.front()) != std::string_view::npos) out += '\\';
      out += text.front();
    }
    text.remove_prefix(unprintable ? unprintable->second : 1);
  }
  return out;
}

std::string double_quoted(std::string_view text) { return '"' + escaped(text, "\"\\") + '"'; }

bool needs_no_quotes(std::string_view text) {
  const auto is_word = [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; };
  const auto is_harmless = [&](char letter) { return is_word(letter) || contains("._-/%+= ", {&letter, 1}); };
  if (text.empty() || text.back() == ' ' || !std::ranges::all_of(text, is_harmless)) return false;
  return is_word(text.front()) || (text.front() == '-' && parse_number(text));
}

// Whether some YAML reader would take it for other than text.
bool looks_typed(std::string_view text) {
  const std::string lower = lower_case(text);
  const bool numeric =
      text.find_first_not_of("0123456789_-") == std::string_view::npos || lower.starts_with("0x");
  return numeric || parse_number(text) ||
         is_one_of(lower, {"true", "false", "yes", "no", "on", "off", "y", "n", "null"});
}

std::string string_text(std::string_view text) {
  return needs_no_quotes(text) && !looks_typed(text) ? std::string(text) : double_quoted(text);
}

std::string scalar_text(const Value& value) {
  if (value.is_null()) return "null";
  if (value.is_quoted()) return string_text(value.text());
  return needs_no_quotes(value.text()) ? value.text() : double_quoted(value.text());
}

bool has_children(const Value& value) { return !value.items().empty() || !value.members().empty(); }

// Appends the value in flow style, giving up once `out` is longer than `most`.
void append_flow(const Value& value, size_t most, std::string& out) {
  if (!value.is_list() && !value.is_map()) {
    out += scalar_text(value);
    return;
  }
  out += value.is_list() ? '[' : '{';
  const size_t count = value.items().size() + value.members().size();
  for (size_t position = 0; position < count && out.size() <= most; ++position) {
    if (position > 0) out += ", ";
    if (value.is_map()) out += string_text(value.members()[position].key) + ": ";
    append_flow(value.is_map() ? value.members()[position].value : value.items()[position], most, out);
  }
  out += value.is_list() ? ']' : '}';
}

struct YamlText {
  const Comments& comments;
  std::string out{};

  void comment(const std::string& path, size_t indent) {
    const auto found = comments.find(path);
    if (found == comments.end()) return;
    for (const std::string_view line : split(trimmed(found->second), '\n')) {
      out += fmt::format("{:{}}#{}{}\n", "", indent, line.empty() ? "" : " ", escaped(line, ""));
    }
  }

  bool has_comment_below(const std::string& path) const {
    const auto next = comments.lower_bound(path + ".");
    return next != comments.end() && next->first.starts_with(path + ".");
  }

  std::string path_of_item(const std::string& prefix, const Value& item, size_t position) const {
    const std::string by_name = prefix + item["name"].text();
    const bool named = item["name"].is_scalar() && (comments.contains(by_name) || has_comment_below(by_name));
    return named ? by_name : prefix + std::to_string(position);
  }

  // With `after_dash`, the first child goes on the line that a list's dash has begun.
  void children(const Value& value, const std::string& prefix, size_t indent, bool after_dash) {
    const size_t count = value.items().size() + value.members().size();
    for (size_t position = 0; position < count; ++position) {
      const Member* member = value.is_map() ? &value.members()[position] : nullptr;
      const Value& child = member != nullptr ? member->value : value.items()[position];
      const std::string path =
          member != nullptr ? prefix + member->key : path_of_item(prefix, child, position);
      if (position == 0 && after_dash && !comments.contains(path)) {
        out += ' ';
      } else {
        if (position == 0 && after_dash) out += '\n';
        comment(path, indent);
        out.append(indent, ' ');
      }
      const std::string lead = member != nullptr ? string_text(member->key) + ":" : "-";
      out += lead;
      entry(child, path, indent, lead.size(), member == nullptr);
    }
  }

  void entry(const Value& value, const std::string& path, size_t indent, size_t lead, bool after_dash) {
    const bool lists_maps = !value.items().empty() && value.items().front().is_map() && indent == 0;
    if (!has_children(value) || !(lists_maps || has_comment_below(path))) {
      const size_t room = kLineWidth - std::min(indent + lead + 1, kLineWidth);
      std::string line;
      append_flow(value, room, line);
      if (line.size() <= room || !has_children(value)) {
        out += " " + line + "\n";
        return;
      }
    }
    if (!after_dash) out += '\n';
    children(value, path + ".", indent + kIndent, after_dash);
  }
};

}  // namespace

std::string to_yaml(const Value& document, const Comments& comments) {
  YamlText text{comments};
  text.comment("", 0);
  if (!has_children(document)) return text.out + to_inline_yaml(document) + "\n";
  text.children(document, "", 0, false);
  return std::move(text.out);
}

std::string to_inline_yaml(const Value& value) {
  std::string line;
  append_flow(value, std::string::npos, line);
  return line;
}

}  // namespace scalerace
