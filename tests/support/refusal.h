#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "input/input_error.h"

namespace scalerace::testing {

// `FILE:LINE: CAUSE | MEND` of the InputError that the action throws, else `accepted`.
template <class Action>
doctest::String refusal_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return fmt::format("{}:{}: {} | {}", error.where().file, error.where().line, error.what(), error.hint())
        .c_str();
  }
  return "accepted";
}

}  // namespace scalerace::testing
