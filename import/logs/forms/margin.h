#pragma once

#include <string>
#include <string_view>

namespace scalerace::logs {

// The column at which a terminal, a pager or a mail program wrapped or cut the lines of a log.
class Margin {
 public:
  explicit Margin(std::string_view beginning);  // of the file

  bool wraps() const { return wraps_; }
  size_t cut_at() const { return cuts_ ? width_ : 0; }

  // Whether `line` is the rest of the one before it.
  bool continues(std::string_view before, std::string_view line) const;
  // The blanks that were dropped between the two.
  size_t blanks_between(std::string_view before, std::string_view line) const;

 private:
  enum class Break { kAnywhere, kAfterBlank, kInPlaceOfBlank };

  bool begins_entry(std::string_view line) const;

  size_t width_ = 0;
  std::string entry_shape_;  // how the file's entries begin
  Break break_ = Break::kInPlaceOfBlank;
  bool wraps_ = false;
  bool cuts_ = false;
};

}  // namespace scalerace::logs
