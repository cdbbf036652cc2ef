#pragma once

#include "input/document_text.h"
#include "input/tree_builder.h"

namespace scalerace {

// Reads YAML documents with libyaml, up to the end of the text or the next file that was joined to it.
// Throws InputError.
void read_yaml_documents(DocumentText& text, TreeBuilder& tree);

}  // namespace scalerace
