#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

// Each script is whole in itself: it never runs the program.
namespace scalerace::cli {

std::string bash_completion(const std::vector<Usage>& commands);
std::string fish_completion(const std::vector<Usage>& commands);
std::string zsh_completion(const std::vector<Usage>& commands);

}  // namespace scalerace::cli
