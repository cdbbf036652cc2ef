#pragma once

#include <initializer_list>
#include <string_view>

#include "import/manifests/notes.h"

namespace scalerace::manifests {

// Objects have many fields that are rightly passed over, so only a key that is close to one of `known` is a
// slip, and only if that one is missing. `known` must hold any real field that is close to another.
void warn_of_slips(const Value& map, std::initializer_list<std::string_view> known, Notes& notes);

}  // namespace scalerace::manifests
