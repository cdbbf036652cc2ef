#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "input/input_file.h"
#include "input/limits.h"
#include "input/tree_builder.h"

// YAML or JSON, each through its own library. A duplicate key is refused, anchors and `<<` are applied, and
// `~`, `null` and nothing are null. UTF-8 or, with a byte-order mark, UTF-16. Everything throws InputError,
// which is a NotYaml for bad syntax or encoding.
namespace scalerace {

// The one document in `text`; null if there is none. `file` names it in messages.
Value parse_yaml(std::string_view text, const std::string& file);

void visit_yaml(ByteSource source, const std::string& file, const DocumentVisitor& visitor,
                size_t lookahead = limits::kJsonLookaheadBytes);
// Is given the beginning of a file that is not YAML, and may throw a likelier cause than the parser's.
using ExplainSyntax = std::function<void(std::string_view beginning, const Location& error)>;
// Reads a file, or standard input for `-`, as a stream.
void visit_yaml_file(const std::string& path, const DocumentVisitor& visitor,
                     const ExplainSyntax& explain = {});
// For a text that can only be JSON.
void visit_json_text(std::string_view json, const std::string& file, const DocumentVisitor& visitor);

}  // namespace scalerace
