#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

// What to say of a command line that the parser does not take. Each throws InputError.
namespace scalerace::cli {

[[noreturn]] void refuse_repeat(const std::string& command, const Option& option);

// `usage` is empty if no command is named. `extra` is what no option took; `cause` is the parser's own
// account.
[[noreturn]] void refuse_arguments(const Usage& usage, const std::vector<std::string>& arguments,
                                   const std::vector<std::string>& extra, const std::string& cause);

}  // namespace scalerace::cli
