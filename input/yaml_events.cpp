#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <exception>
#include <new>

#include "input/parsers.h"
#include "input/text.h"

namespace scalerace {
namespace {

std::string hint_for_syntax(std::string_view problem) {
  if (contains_any(problem, {"cannot start any token", "tab"})) {
    return "Indent with spaces, not tabs, and quote text that starts with @, ` or %.";
  }
  if (contains(problem, "Unicode character escape"))
    return "Write the character itself in place of its \\u escapes.";
  if (contains(problem, "mapping values")) return "Check the indentation, and quote text that holds `: `.";
  if (contains(problem, "document start")) return "Put a line of `---` between documents.";
  if (contains_any(problem, {"alphabetic or numeric", "comment or line break"})) {
    return "Quote text that starts with *, &, > or |, as in \">= 3\".";
  }
  return "Check the indentation, brackets and quotes here and just above.";
}

std::string_view chars(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

// A key is text even if it is spelled `null`.
Value scalar_of(const yaml_event_t& event, bool is_key) {
  const auto& scalar = event.data.scalar;
  std::string text(reinterpret_cast<const char*>(scalar.value), scalar.length);
  if (scalar.style != YAML_PLAIN_SCALAR_STYLE || chars(scalar.tag) == YAML_STR_TAG) {
    return Value::string(std::move(text));
  }
  return !is_key && is_one_of(text, {"", "~", "null", "Null", "NULL"}) ? Value()
                                                                       : Value::plain(std::move(text));
}

// libyaml's parser, as a cursor over its events whose failures are InputErrors.
class YamlEvents {
 public:
  explicit YamlEvents(DocumentText& text) : text_(text), first_line_(text.next_line()) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_input(&parser_, feed, this);
  }
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;

  const yaml_event_t& next() {
    yaml_event_delete(&event_);
    text_.note_progress();
    if (yaml_parser_parse(&parser_, &event_) == 0) fail();
    return event_;
  }

  int line_of(const yaml_mark_t& mark) const { return first_line_ + static_cast<int>(mark.line); }

 private:
  static int feed(void* self, unsigned char* buffer, size_t size, size_t* size_read) {
    auto& events = *static_cast<YamlEvents*>(self);
    try {
      char* bytes = reinterpret_cast<char*>(buffer);
      *size_read = events.text_.read_to_next_file({bytes, size});
      if (*size_read > 0) events.note_chunk({bytes, *size_read});
      return 1;
    } catch (...) {
      events.source_error_ = std::current_exception();
      return 0;
    }
  }

  void note_chunk(std::string_view chunk) {
    text_.count_pending(chunk.size(), line_of(parser_.mark));
    bytes_before_chunk_ += chunk_.size();
    lines_before_chunk_ = lines_after_chunk_;
    lines_after_chunk_ = text_.next_line() - first_line_;
    chunk_ = chunk;
    saw_template_ = saw_template_ || contains(chunk, "{{");
    saw_no_break_space_ = saw_no_break_space_ || contains(chunk, "\xc2\xa0");
  }

  [[noreturn]] void fail() const {
    if (source_error_) std::rethrow_exception(source_error_);
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser_.error == YAML_READER_ERROR) fail_encoding();
    std::string cause = fmt::format("not valid YAML or JSON: {}", parser_.problem);
    if (parser_.context != nullptr) {
      cause += fmt::format(", {} that starts on line {}", parser_.context, line_of(parser_.context_mark));
    }
    std::string hint = hint_for_syntax(parser_.problem);
    if (saw_no_break_space_) hint = "The file holds no-break spaces: replace them with plain ones. " + hint;
    if (saw_template_) hint = "If this is an unrendered template, render it first (`helm template`). " + hint;
    throw NotYaml({text_.file(), line_of(parser_.problem_mark)}, cause, hint);
  }

  [[noreturn]] void fail_encoding() const {
    const size_t into_chunk = std::max(parser_.problem_offset, bytes_before_chunk_) - bytes_before_chunk_;
    const auto lines = std::ranges::count(std::string_view(chunk_).substr(0, into_chunk), '\n');
    throw NotYaml({text_.file(), first_line_ + lines_before_chunk_ + static_cast<int>(lines)},
                  fmt::format("not UTF-8 text, nor UTF-16 with a byte-order mark: {}", parser_.problem),
                  "Save the file as UTF-8. Only strictly valid JSON may hold control characters.");
  }

  DocumentText& text_;
  int first_line_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::exception_ptr source_error_;  // it cannot be thrown through C

  // libyaml places a bad byte by its offset alone; these turn that into a line.
  std::string chunk_;
  size_t bytes_before_chunk_ = 0;
  int lines_before_chunk_ = 0;
  int lines_after_chunk_ = 0;

  // Likely causes of a syntax error.
  bool saw_template_ = false;
  bool saw_no_break_space_ = false;
};

}  // namespace

void read_yaml_documents(DocumentText& text, TreeBuilder& tree) {
  YamlEvents events(text);
  while (true) {
    const yaml_event_t& event = events.next();
    const int line = events.line_of(event.start_mark);
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        tree.scalar(scalar_of(event, tree.expects_key()), line, chars(event.data.scalar.anchor));
        break;
      case YAML_ALIAS_EVENT: tree.alias(std::string(chars(event.data.alias.anchor)), line); break;
      case YAML_SEQUENCE_START_EVENT:
        tree.open(Value::Kind::kList, line, chars(event.data.sequence_start.anchor));
        break;
      case YAML_MAPPING_START_EVENT:
        tree.open(Value::Kind::kMap, line, chars(event.data.mapping_start.anchor));
        break;
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT: tree.close(); break;
      case YAML_STREAM_END_EVENT: return;
      default: break;
    }
  }
}

}  // namespace scalerace
