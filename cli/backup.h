#pragma once

#include <string>
#include <string_view>

#include "cli/output_file.h"

namespace scalerace::cli {

// For an output that users edit. If the file at `path` holds anything but `text`, that is kept as FILE.bak,
// with a warning. No earlier backup is replaced: the next is FILE.bak2.
void commit_with_backup(OutputFile& file, const std::string& path, std::string_view text);

}  // namespace scalerace::cli
