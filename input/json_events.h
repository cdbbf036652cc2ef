#pragma once

#include <string_view>

#include "input/document_text.h"
#include "input/tree_builder.h"

namespace scalerace {

// Whether the text starts with a JSON object or array. If it `is_cut`, the beginning of one is enough.
bool starts_with_json(std::string_view text, bool is_cut);

// Reads one JSON value with the JSON library, and leaves what follows it. Throws InputError.
void read_json_value(DocumentText& text, TreeBuilder& tree);

}  // namespace scalerace
