#pragma once

#include <string_view>

#include "input/input_error.h"

namespace scalerace::manifests {

// The text is not YAML at `error`. Throws a clearer InputError if an unrendered template is the cause.
void refuse_if_template(std::string_view text, const Location& error);

}  // namespace scalerace::manifests
