#pragma once

#include "import/manifests/values.h"

// What may bear on scaling in the objects and files that are not read. `diff` refuses a change to it.
namespace scalerace::manifests {

struct UnreadPart {
  Value fields;  // null if there is no such part
  std::string_view why;
};

UnreadPart unread_part_of(const Value& object, std::string_view kind);

// The same for a document of any kind, or a patch, in a file that is not read. Null if there is no such part.
Value scaling_part_of(const Value& document);

// The fields, at any depth, whose names speak of pods' number, size or placement, or of nodes. Null if there
// is none.
Value scaling_fields_in(const Value& document);

bool installs_chart(std::string_view kind);

}  // namespace scalerace::manifests
