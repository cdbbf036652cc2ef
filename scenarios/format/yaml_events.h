#pragma once

#include "scenarios/format/document_text.h"
#include "scenarios/format/tree_builder.h"

namespace scalerace {

// Reads YAML documents with libyaml, up to the end of the text or the next file that was joined to it.
// Throws InputError.
void read_yaml_documents(DocumentText& text, TreeBuilder& tree);

}  // namespace scalerace
