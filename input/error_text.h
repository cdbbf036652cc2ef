#pragma once

#include <string>

#include "input/input_error.h"

namespace scalerace {

// `place: cause`, or the cause alone.
inline std::string placed_cause(const InputError& error) {
  const std::string place = to_string(error.where());
  return place.empty() ? error.what() : place + ": " + error.what();
}

// `place: cause. hint`
inline std::string in_one_line(const InputError& error) { return placed_cause(error) + ". " + error.hint(); }

}  // namespace scalerace
