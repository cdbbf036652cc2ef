#pragma once

#include <string>
#include <vector>

#include "input/note.h"

namespace scalerace {

struct SideWarnings {
  std::vector<std::string> paths;  // from which the side's manifests were read
  std::vector<Note> warnings;
};

// Those of the head that the base lacks. One is not new for its side's path, for another line number, or for
// being about fewer subjects.
std::vector<std::string> new_warnings(const SideWarnings& base, const SideWarnings& head);

}  // namespace scalerace
