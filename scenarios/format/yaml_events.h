#pragma once

#include <yaml.h>

#include <exception>
#include <functional>
#include <span>
#include <string>

namespace scalerace {

// libyaml's parser, as a cursor over its events whose failures are InputErrors.
class YamlEvents {
 public:
  // Fills a buffer as far as it can, and returns how far: 0 at the end.
  using Source = std::function<size_t(std::span<char>)>;

  YamlEvents(Source source, std::string file);
  ~YamlEvents();
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;

  yaml_event_type_t next();
  const yaml_event_t& current() const { return event_; }
  int line() const { return static_cast<int>(event_.start_mark.line) + 1; }

 private:
  static int feed(void* self, unsigned char* buffer, size_t size, size_t* size_read);
  void note_chunk(std::string_view chunk);
  [[noreturn]] void fail() const;
  [[noreturn]] void fail_encoding() const;

  Source source_;
  std::string file_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::exception_ptr source_error_;  // it cannot be thrown through C

  // libyaml places a bad byte by its offset alone; these turn that into a line.
  std::string chunk_;
  size_t bytes_before_chunk_ = 0;
  int lines_before_chunk_ = 0;

  size_t bytes_since_event_ = 0;

  // Likely causes of a syntax error.
  bool saw_template_ = false;
  bool saw_no_break_space_ = false;
};

}  // namespace scalerace
