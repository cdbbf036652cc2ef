#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

// What to say of a command line that the parser does not take. They throw InputError.
namespace scalerace::cli {

// The parser would take the next option for a value that was forgotten, and write a file named `--seed=2`.
void require_values(const Usage& usage, const std::vector<std::string>& arguments);

[[noreturn]] void refuse_repeat(const std::string& command, const Option& option);

// `usage` is empty if no command is named. `extra` is what no option took; `cause` is the parser's own
// account.
[[noreturn]] void refuse_arguments(const Usage& usage, const std::vector<std::string>& arguments,
                                   const std::vector<std::string>& extra, const std::string& cause);

}  // namespace scalerace::cli
