#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

#include "reports/document/escape.h"

namespace scalerace::html {

// HTML or SVG under construction. Text gets in only as an argument of `add`, which escapes it, so no
// drawing code can forget to.
class Markup {
 public:
  Markup() = default;
  template <size_t Size, class... Arguments>
  explicit Markup(const char (&pattern)[Size], const Arguments&... arguments) {
    add(pattern, arguments...);
  }

  // `pattern` is a literal format string. Arguments that are numbers or Markup go in as they are.
  template <size_t Size, class... Arguments>
  Markup& add(const char (&pattern)[Size], const Arguments&... arguments) {
    source_ += fmt::format(fmt::runtime(pattern), safe(arguments)...);
    return *this;
  }
  Markup& add(const Markup& more) { return add("{}", more); }

  const std::string& source() const { return source_; }
  bool empty() const { return source_.empty(); }

 private:
  static std::string_view safe(const Markup& markup) { return markup.source_; }
  static std::string safe(std::string_view text) { return reports::escape_xml(text); }
  template <class Number>
    requires std::is_arithmetic_v<Number>
  static Number safe(Number number) {
    return number;
  }

  std::string source_;
};

}  // namespace scalerace::html
