#include "scenarios/format/yaml_events.h"

#include <fmt/core.h>

#include <algorithm>
#include <new>

#include "scenarios/format/limits.h"
#include "scenarios/format/not_yaml.h"

namespace scalerace {
namespace {

std::string mend_for_syntax(std::string_view problem) {
  const auto says = [&](std::string_view words) { return problem.find(words) != std::string_view::npos; };
  if (says("cannot start any token") || says("tab")) {
    return "Indent with spaces, not tabs, and quote text that starts with @, ` or %.";
  }
  if (says("Unicode character escape")) return "Write the character itself in place of its \\u escapes.";
  if (says("mapping values")) return "Check the indentation, and quote text that holds `: `.";
  if (says("document start")) return "Put a line of `---` between documents.";
  if (says("alphabetic or numeric") || says("comment or line break")) {
    return "Quote text that starts with *, &, > or |, as in \">= 3\".";
  }
  return "Check the indentation, brackets and quotes here and just above.";
}

}  // namespace

YamlEvents::YamlEvents(Source source, std::string file) : source_(std::move(source)), file_(std::move(file)) {
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  yaml_parser_set_input(&parser_, feed, this);
}

YamlEvents::~YamlEvents() {
  yaml_event_delete(&event_);
  yaml_parser_delete(&parser_);
}

yaml_event_type_t YamlEvents::next() {
  yaml_event_delete(&event_);
  bytes_since_event_ = 0;
  if (yaml_parser_parse(&parser_, &event_) == 0) fail();
  return event_.type;
}

int YamlEvents::feed(void* self, unsigned char* buffer, size_t size, size_t* size_read) {
  auto& events = *static_cast<YamlEvents*>(self);
  try {
    char* bytes = reinterpret_cast<char*>(buffer);
    *size_read = events.source_({bytes, size});
    if (*size_read > 0) events.note_chunk({bytes, *size_read});
    return 1;
  } catch (...) {
    events.source_error_ = std::current_exception();
    return 0;
  }
}

void YamlEvents::note_chunk(std::string_view chunk) {
  bytes_since_event_ += chunk.size();
  if (bytes_since_event_ > limits::kYamlTokenBytes) {
    throw InputError({file_, static_cast<int>(parser_.mark.line) + 1},
                     fmt::format("one value or comment is above the limit of {} MiB",
                                 limits::kYamlTokenBytes / limits::kMebibyte),
                     "Check that this is YAML, and that every quote is closed.");
  }
  bytes_before_chunk_ += chunk_.size();
  lines_before_chunk_ += static_cast<int>(std::ranges::count(chunk_, '\n'));
  chunk_ = chunk;
  saw_template_ = saw_template_ || chunk.find("{{") != std::string_view::npos;
  saw_no_break_space_ = saw_no_break_space_ || chunk.find("\xc2\xa0") != std::string_view::npos;
}

void YamlEvents::fail() const {
  if (source_error_) std::rethrow_exception(source_error_);
  if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  if (parser_.error == YAML_READER_ERROR) fail_encoding();
  std::string cause = fmt::format("not valid YAML or JSON: {}", parser_.problem);
  if (parser_.context != nullptr) {
    cause += fmt::format(", {} that starts on line {}", parser_.context, parser_.context_mark.line + 1);
  }
  std::string mend = mend_for_syntax(parser_.problem);
  if (saw_no_break_space_) mend = "The file holds no-break spaces: replace them with plain ones. " + mend;
  if (saw_template_) mend = "If this is an unrendered template, render it first (`helm template`). " + mend;
  throw NotYaml({file_, static_cast<int>(parser_.problem_mark.line) + 1}, cause, mend);
}

void YamlEvents::fail_encoding() const {
  const size_t into_chunk = std::max(parser_.problem_offset, bytes_before_chunk_) - bytes_before_chunk_;
  const auto lines = std::ranges::count(std::string_view(chunk_).substr(0, into_chunk), '\n');
  throw NotYaml({file_, lines_before_chunk_ + static_cast<int>(lines) + 1},
                fmt::format("not UTF-8 text, nor UTF-16 with a byte-order mark: {}", parser_.problem),
                "Save the file as UTF-8.");
}

}  // namespace scalerace
