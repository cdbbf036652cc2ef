#pragma once

#include <string>
#include <vector>

// The commands that reports offer, such as the one that replays a run.
namespace scalerace::reports {

// What stands for the word `scalerace` at the start of a command. Call it before any report is made.
void set_program_name(std::string name);

// A line that a shell splits into exactly these words. If it cannot run as printed, since it reads a pipe or
// has a hidden value, a comment at its end says so.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace scalerace::reports
