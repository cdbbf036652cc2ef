#pragma once

#include "input/document_text.h"
#include "input/tree_builder.h"

// Both throw InputError.
namespace scalerace {

// Reads YAML documents with libyaml, up to the end of the text or the next file that was joined to it.
void read_yaml_documents(DocumentText& text, TreeBuilder& tree);

// Reads one JSON value with the JSON library, and leaves what follows it.
void read_json_value(DocumentText& text, TreeBuilder& tree);

}  // namespace scalerace
