#pragma once

#include <string>

#include "scenarios/format/input_error.h"

namespace scalerace::testing {

// `FILE:LINE: CAUSE | MEND` of the InputError that the action throws, else `accepted`.
template <class Action>
std::string refusal_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.where().file + ":" + std::to_string(error.where().line) + ": " + error.what() + " | " +
           error.mend();
  }
  return "accepted";
}

}  // namespace scalerace::testing
