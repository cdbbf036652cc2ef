#pragma once

#include <map>
#include <string>

#include "input/value.h"

namespace scalerace {

// Comments by PATH (`nodeGroups.z3.min`, `events.1`), each put on the lines above its field. That of the
// empty path heads the file. A comment may have several lines.
using Comments = std::map<std::string, std::string, std::less<>>;

// It ends in a newline.
std::string to_yaml(const Value& document, const Comments& comments = {});

// On one line, in YAML's flow style: the VALUE of a `--set`.
std::string to_inline_yaml(const Value& value);

}  // namespace scalerace
