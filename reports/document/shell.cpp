#include "reports/document/shell.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "input/files_read.h"
#include "reports/document/escape.h"
#include "running/exec/secrets.h"

namespace scalerace::reports {
namespace {

std::string program_name = "scalerace";

// What the user must do before a command with this word can run, if anything.
std::string_view obstacle_in(const std::string& word) {
  if (word == "-" || word.ends_with("/dev/stdin")) return "give it the same standard input again";
  if (files_read::is_pipe(word) || files_read::names_pipe(word))
    return "a pipe was used, so save its contents to a file and name that";
  return exec::has_hidden_value(word) ? "put back each hidden value (***)" : "";
}

}  // namespace

void set_program_name(std::string name) { program_name = std::move(name); }

std::string shell_command(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  std::set<std::string_view> obstacles;
  for (const std::string& word : words) {
    const std::string shown = exec::hide_in_policies(word);
    quoted.push_back(escape_shell(quoted.empty() && word == "scalerace" ? program_name : shown));
    if (const std::string_view obstacle = obstacle_in(shown); !obstacle.empty()) obstacles.insert(obstacle);
  }
  if (!obstacles.empty())
    quoted.push_back(fmt::format("# cannot run as printed: {}", fmt::join(obstacles, "; ")));
  return fmt::format("{}", fmt::join(quoted, " "));
}

}  // namespace scalerace::reports
