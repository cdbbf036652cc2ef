#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace scalerace {

struct Location {
  std::string file;  // or an option, such as `--set nodeGroups.a.min=2`; empty if there is no one place
  int line = 0;      // from 1; 0 if unknown
};

// `file:line`, or only the file.
inline std::string to_string(const Location& where) {
  return where.line > 0 ? where.file + ":" + std::to_string(where.line) : where.file;
}

// Bad input, a limit passed, or an output that cannot be written: exit 2.
class InputError : public std::runtime_error {
 public:
  InputError(Location where, const std::string& cause, std::string hint)
      : std::runtime_error(cause), where_(std::move(where)), hint_(std::move(hint)) {}

  const Location& where() const { return where_; }
  const std::string& hint() const { return hint_; }

 private:
  Location where_;
  std::string hint_;
};

// A fault of syntax or encoding, as opposed to one of content or a limit: the file may be something else.
class NotYaml : public InputError {
 public:
  using InputError::InputError;
};

// `place: cause`, or the cause alone.
inline std::string placed_cause(const InputError& error) {
  const std::string place = to_string(error.where());
  return place.empty() ? error.what() : place + ": " + error.what();
}

// `place: cause. hint`
inline std::string in_one_line(const InputError& error) { return placed_cause(error) + ". " + error.hint(); }

}  // namespace scalerace
