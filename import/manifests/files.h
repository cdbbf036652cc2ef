#pragma once

#include <string>
#include <vector>

#include "import/manifests/inventory.h"

namespace scalerace::manifests {

// Streams the objects of files, folders and `-` into the inventory. Throws InputError.
void read_paths(const std::vector<std::string>& paths, Inventory& inventory, Notes& notes);

}  // namespace scalerace::manifests
