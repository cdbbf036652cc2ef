#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "input/value.h"

// All JSON that the program writes. It is ASCII, so that nothing in it can act on a terminal.
namespace scalerace {

using Json = nlohmann::ordered_json;

// Indented, with a final newline; a list that holds no object stays on one line.
std::string to_text(const Json& json);
std::string to_json(const Value& document);

// On one line, without a newline.
std::string to_line(const Json& json);

}  // namespace scalerace
