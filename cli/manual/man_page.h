#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace scalerace::cli {

// scalerace(1), in roff.
std::string man_page(const std::vector<Usage>& commands);

}  // namespace scalerace::cli
