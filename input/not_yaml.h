#pragma once

#include "input/input_error.h"

namespace scalerace {

// A fault of syntax or encoding, as opposed to one of content or a limit: the file may be something else.
class NotYaml : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace scalerace
